#include "proxy/inject/garbage.hpp"

#include "core/pixels.hpp"
#include "d3d9/format.hpp"

#include <cstring>

namespace losable::proxy {
namespace {

using d3d9::ComPtr;
using d3d9::Description;
using d3d9::Kind;

void fill_bytes(void* data, std::size_t size, DWORD pattern) {
    auto* bytes = static_cast<std::byte*>(data);
    for (std::size_t at = 0; at < size; at += sizeof(pattern)) {
        std::memcpy(bytes + at, &pattern, std::min(sizeof(pattern), size - at));
    }
}

template <class Api>
void fill_buffer(IUnknown& resource, UINT size, DWORD pattern) {
    auto& buffer = static_cast<Api&>(resource);
    if (void* data = nullptr; SUCCEEDED(buffer.Lock(0, 0, &data, 0))) {
        fill_bytes(data, size, pattern);
        buffer.Unlock();
    }
}

void fill_rows(const D3DLOCKED_BOX& box, const core::Footprint& extent) {
    for (std::size_t slice = 0; slice < extent.slices; ++slice) {
        for (std::size_t row = 0; row < extent.rows; ++row) {
            fill_bytes(static_cast<std::byte*>(box.pBits) + slice * box.SlicePitch + row * box.RowPitch,
                       extent.row_bytes, garbage_colour);
        }
    }
}

void fill_level(IDirect3DResource9& texture, Kind kind, const Region& region, const core::Footprint& extent) {
    const auto side = static_cast<D3DCUBEMAP_FACES>(region.layer);
    D3DLOCKED_RECT rect{};
    if (kind == Kind::volume_texture) {
        auto& volume = static_cast<IDirect3DVolumeTexture9&>(texture);
        if (D3DLOCKED_BOX box{}; SUCCEEDED(volume.LockBox(region.level, &box, nullptr, 0))) {
            fill_rows(box, extent);
            volume.UnlockBox(region.level);
        }
    } else if (kind == Kind::cube_texture) {
        auto& cube = static_cast<IDirect3DCubeTexture9&>(texture);
        if (SUCCEEDED(cube.LockRect(side, region.level, &rect, nullptr, 0))) {
            fill_rows({rect.Pitch, 0, rect.pBits}, extent);
            cube.UnlockRect(side, region.level);
        }
    } else if (auto& flat = static_cast<IDirect3DTexture9&>(texture);
               SUCCEEDED(flat.LockRect(region.level, &rect, nullptr, 0))) {
        fill_rows({rect.Pitch, 0, rect.pBits}, extent);
        flat.UnlockRect(region.level);
    }
}

void fill_texture(IDirect3DDevice9& device, Description description, IDirect3DBaseTexture9& texture) {
    description.usage = 0;
    description.pool = D3DPOOL_SYSTEMMEM;
    const Layout layout = d3d9::layout_of(description);
    ComPtr<IDirect3DResource9> source;
    if (layout.width == 0 || d3d9::reports_false_pitch(description.format) ||
        FAILED(d3d9::create_object(device, description, source))) {
        return;
    }
    static_cast<void>(core::for_each_level(layout, [&](const Region& region) {
        fill_level(*source.Get(), description.kind, region, core::footprint_of(layout.block, region));
        return Status();
    }));
    device.UpdateTexture(static_cast<IDirect3DBaseTexture9*>(source.Get()), &texture);
}

} // namespace

void fill_with_garbage(IDirect3DDevice9& device, const Description& description, IUnknown& resource) {
    if ((description.usage & D3DUSAGE_DEPTHSTENCIL) != 0) {
        return;
    }
    if (d3d9::is_texture(description.kind)) {
        fill_texture(device, description, static_cast<IDirect3DBaseTexture9&>(resource));
    } else if (d3d9::is_surface(description.kind)) {
        device.ColorFill(&static_cast<IDirect3DSurface9&>(resource), nullptr, garbage_colour);
    } else if (description.kind == Kind::vertex_buffer) {
        fill_buffer<IDirect3DVertexBuffer9>(resource, description.width, garbage_colour);
    } else {
        // A wild index would crash a runtime that processes vertices in software.
        fill_buffer<IDirect3DIndexBuffer9>(resource, description.width, 0);
    }
}

} // namespace losable::proxy
