#pragma once

#include <losable/layout.hpp>

#include <d3d9.h>

#include <cstdint>
#include <vector>

namespace support {

struct Picture {
    losable::Size size;
    /// 0xAARRGGBB, row by row.
    std::vector<std::uint32_t> pixels;

    [[nodiscard]] std::uint32_t at(std::uint32_t x, std::uint32_t y) const {
        return pixels.at(y * size.width + x);
    }
    friend bool operator==(const Picture&, const Picture&) = default;
};

/// Reads a 32-bit render target back; by default the back buffer, made opaque. Empty after a failure.
[[nodiscard]] Picture read_picture(IDirect3DDevice9& device, IDirect3DSurface9* target = nullptr);

/// How many pixels differ; all of them, if the sizes do.
[[nodiscard]] std::size_t count_differences(const Picture& left, const Picture& right);

[[nodiscard]] bool save_png(const Picture& picture, const char* path);

} // namespace support
