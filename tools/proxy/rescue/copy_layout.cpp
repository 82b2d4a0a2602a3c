#include "proxy/rescue/copy_layout.hpp"

namespace losable::proxy {
namespace {

std::size_t round_up(std::size_t size, std::size_t unit) {
    return (size + unit - 1) / unit * unit;
}

} // namespace

CopyLayout::CopyLayout(const Layout& layout)
    : layout_(layout),
      face_bytes_(layout.width != 0 ? round_up(bytes_above(layout.levels), layout.layers > 1 ? 16 : 1) : 0) {}

Pitch CopyLayout::pitch_of(std::uint32_t level) const {
    const core::Footprint footprint = core::footprint_of(layout_.block, layout_.whole(level));
    const std::size_t row = round_up(footprint.row_bytes, 4);
    return {row, row * footprint.rows};
}

std::size_t CopyLayout::bytes_above(std::uint32_t level) const {
    std::size_t total = 0;
    for (std::uint32_t above = 0; above < level; ++above) {
        total += pitch_of(above).slice * layout_.whole(above).depth;
    }
    return total;
}

} // namespace losable::proxy
