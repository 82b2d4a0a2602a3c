#pragma once

#include <losable/layout.hpp>
#include <losable/result.hpp>

// Arithmetic on packed contents. Every Region here but resolve()'s argument is a resolved one.
namespace losable::core {

/// The largest contents of one resource.
inline constexpr std::uint64_t max_content_bytes = 0x7FFFFFFF;

/// A region's extent in memory.
struct Footprint {
    std::size_t row_bytes = 0;
    std::size_t rows = 0;
    std::size_t slices = 0;

    [[nodiscard]] std::size_t bytes() const { return row_bytes * rows * slices; }
    [[nodiscard]] Pitch packed() const { return {row_bytes, row_bytes * rows}; }
};

[[nodiscard]] std::uint32_t full_mip_count(std::uint32_t width, std::uint32_t height, std::uint32_t depth);

/// Replaces `to_end` by real lengths, and refuses a region that is out of range or splits a block.
Result<Region> resolve(const Layout& layout, const Region& region);

[[nodiscard]] Footprint footprint_of(BlockShape block, const Region& region);

/// The offset of a region's first block in the packed contents.
[[nodiscard]] std::size_t offset_of(const Layout& layout, const Region& region);

template <class Byte>
[[nodiscard]] BasicPixels<Byte> locate(const Layout& layout, Byte* contents, const Region& region) {
    return {contents + offset_of(layout, region),
            footprint_of(layout.block, layout.whole(region.level)).packed()};
}

/// Moves from a level's first block to the region's.
[[nodiscard]] Pixels advance(Pixels level, BlockShape block, const Region& region);

[[nodiscard]] inline ConstPixels as_const(Pixels pixels) {
    return {pixels.data, pixels.pitch};
}

/// A source without data stands for zeros.
void copy_pixels(Pixels to, ConstPixels from, const Footprint& footprint);

/// Calls `visit(region)` for all of each level of each layer, in packed order, until one fails.
template <class Visit>
Status for_each_level(const Layout& layout, Visit visit) {
    for (std::uint32_t layer = 0; layer < layout.layers; ++layer) {
        for (std::uint32_t level = 0; level < layout.levels; ++level) {
            if (Status status = visit(layout.whole(level, layer)); !status) {
                return status;
            }
        }
    }
    return {};
}

} // namespace losable::core
