#include "support/picture_d3d11.hpp"

#include <wrl/client.h>

namespace support {

Picture read_picture(ID3D11DeviceContext& context, ID3D11View* target) {
    using Microsoft::WRL::ComPtr;
    if (target == nullptr) {
        return {};
    }
    ComPtr<ID3D11Device> device;
    ComPtr<ID3D11Resource> source;
    context.GetDevice(&device);
    target->GetResource(&source);
    D3D11_TEXTURE2D_DESC about{};
    static_cast<ID3D11Texture2D*>(source.Get())->GetDesc(&about);
    D3D11_TEXTURE2D_DESC plain{about.Width, about.Height,        1, 1, about.Format,
                               {1, 0},      D3D11_USAGE_DEFAULT, 0, 0, 0};

    ComPtr<ID3D11Texture2D> resolved;
    if (about.SampleDesc.Count > 1) {
        if (FAILED(device->CreateTexture2D(&plain, nullptr, &resolved))) {
            return {};
        }
        context.ResolveSubresource(resolved.Get(), 0, source.Get(), 0, about.Format);
        source = resolved.Get();
    }
    plain.Usage = D3D11_USAGE_STAGING;
    plain.CPUAccessFlags = D3D11_CPU_ACCESS_READ;
    ComPtr<ID3D11Texture2D> copy;
    if (FAILED(device->CreateTexture2D(&plain, nullptr, &copy))) {
        return {};
    }
    context.CopySubresourceRegion(copy.Get(), 0, 0, 0, 0, source.Get(), 0, nullptr);
    D3D11_MAPPED_SUBRESOURCE mapped{};
    if (FAILED(context.Map(copy.Get(), 0, D3D11_MAP_READ, 0, &mapped))) {
        return {};
    }
    Picture picture{{about.Width, about.Height}, {}};
    for (std::size_t y = 0; y < about.Height; ++y) {
        const auto* row = reinterpret_cast<const std::uint32_t*>(static_cast<const char*>(mapped.pData) +
                                                                 y * mapped.RowPitch);
        picture.pixels.insert(picture.pixels.end(), row, row + about.Width);
    }
    context.Unmap(copy.Get(), 0);
    return picture;
}

} // namespace support
