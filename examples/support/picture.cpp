#include "support/picture.hpp"

#include <wrl/client.h>

#include <algorithm>

namespace support {

Picture read_picture(IDirect3DDevice9& device, IDirect3DSurface9* target) {
    Microsoft::WRL::ComPtr<IDirect3DSurface9> source = target;
    if (target == nullptr && FAILED(device.GetBackBuffer(0, 0, D3DBACKBUFFER_TYPE_MONO, &source))) {
        return {};
    }
    D3DSURFACE_DESC about{};
    Microsoft::WRL::ComPtr<IDirect3DSurface9> copy;
    D3DLOCKED_RECT locked{};
    if (FAILED(source->GetDesc(&about)) ||
        FAILED(device.CreateOffscreenPlainSurface(about.Width, about.Height, about.Format, D3DPOOL_SYSTEMMEM,
                                                  &copy, nullptr)) ||
        FAILED(device.GetRenderTargetData(source.Get(), copy.Get())) ||
        FAILED(copy->LockRect(&locked, nullptr, D3DLOCK_READONLY))) {
        return {};
    }
    Picture picture{{about.Width, about.Height}, {}};
    picture.pixels.reserve(std::size_t{about.Width} * about.Height);
    const std::uint32_t opaque = about.Format == D3DFMT_X8R8G8B8 ? 0xFF000000 : 0;
    for (std::size_t y = 0; y < about.Height; ++y) {
        const auto* row =
            reinterpret_cast<const std::uint32_t*>(static_cast<const char*>(locked.pBits) + y * locked.Pitch);
        for (std::size_t x = 0; x < about.Width; ++x) {
            picture.pixels.push_back(row[x] | opaque);
        }
    }
    copy->UnlockRect();
    return picture;
}

std::size_t count_differences(const Picture& left, const Picture& right) {
    if (left.size != right.size) {
        return std::max(left.pixels.size(), right.pixels.size());
    }
    std::size_t count = 0;
    for (std::size_t index = 0; index < left.pixels.size(); ++index) {
        count += left.pixels[index] != right.pixels[index] ? 1 : 0;
    }
    return count;
}

} // namespace support
