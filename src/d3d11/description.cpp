#include "d3d11/description.hpp"

#include "core/text.hpp"
#include "d3d11/format.hpp"

namespace losable::d3d11 {
namespace {

template <class Interface, class Native>
Native native_description(ID3D11Resource& object) {
    Native native{};
    static_cast<Interface&>(object).GetDesc(&native);
    return native;
}

template <class Native>
Description common_part(Kind kind, UINT width, const Native& native) {
    Description description{.kind = kind,
                            .width = width,
                            .usage = native.Usage,
                            .bind = native.BindFlags,
                            .cpu_access = native.CPUAccessFlags,
                            .misc = native.MiscFlags};
    if constexpr (requires { native.Format; }) {
        description.format = native.Format;
        description.levels = native.MipLevels;
    }
    return description;
}

} // namespace

bool is_target(const Description& description) {
    return description.binds(D3D11_BIND_RENDER_TARGET | D3D11_BIND_DEPTH_STENCIL |
                             D3D11_BIND_UNORDERED_ACCESS | D3D11_BIND_STREAM_OUTPUT);
}

Layout layout_of(const Description& description) {
    const Description& d = description;
    if (d.kind == Kind::buffer) {
        return {.width = d.width};
    }
    return {d.width,  d.height,
            d.depth,  d.generates_mips() ? 1 : d.levels,
            d.layers, block_of(d.format).value_or(BlockShape{1, 1, 0})};
}

std::string_view kind_name(Kind kind) {
    static constexpr auto names = std::to_array<std::string_view>(
        {"buffer", "1D texture", "texture", "cube texture", "volume texture"});
    return names.at(static_cast<std::size_t>(kind));
}

std::string describe(const Description& description) {
    using core::concat;
    const Description& d = description;
    if (d.kind == Kind::buffer) {
        return concat("buffer of ", d.width, " bytes");
    }
    const auto several = [](UINT count, const char* what) {
        return count > 1 ? concat(", ", count, what) : "";
    };
    return concat(d.width, d.kind == Kind::texture_1d ? "" : concat("x", d.height),
                  d.kind == Kind::volume_texture ? concat("x", d.depth) : "", " ", format_name(d.format), " ",
                  kind_name(d.kind), several(d.levels, " levels"), several(d.layers, " layers"),
                  several(d.multisample.Count, " samples"));
}

Description description_of(ID3D11Resource& object) {
    D3D11_RESOURCE_DIMENSION dimension{};
    object.GetType(&dimension);
    Description description;
    if (dimension == D3D11_RESOURCE_DIMENSION_BUFFER) {
        const auto native = native_description<ID3D11Buffer, D3D11_BUFFER_DESC>(object);
        description = common_part(Kind::buffer, native.ByteWidth, native);
        description.stride = native.StructureByteStride;
    } else if (dimension == D3D11_RESOURCE_DIMENSION_TEXTURE1D) {
        const auto native = native_description<ID3D11Texture1D, D3D11_TEXTURE1D_DESC>(object);
        description = common_part(Kind::texture_1d, native.Width, native);
        description.layers = native.ArraySize;
    } else if (dimension == D3D11_RESOURCE_DIMENSION_TEXTURE2D) {
        const auto native = native_description<ID3D11Texture2D, D3D11_TEXTURE2D_DESC>(object);
        const bool is_cube = (native.MiscFlags & D3D11_RESOURCE_MISC_TEXTURECUBE) != 0;
        description = common_part(is_cube ? Kind::cube_texture : Kind::texture, native.Width, native);
        description.height = native.Height;
        description.layers = native.ArraySize;
        description.multisample = native.SampleDesc;
    } else {
        const auto native = native_description<ID3D11Texture3D, D3D11_TEXTURE3D_DESC>(object);
        description = common_part(Kind::volume_texture, native.Width, native);
        description.height = native.Height;
        description.depth = native.Depth;
    }
    return description;
}

HRESULT create_object(ID3D11Device& device, const Description& description,
                      const D3D11_SUBRESOURCE_DATA* data, ComPtr<ID3D11Resource>& object) {
    const Description& d = description;
    if (d.kind == Kind::buffer) {
        const D3D11_BUFFER_DESC native{d.width, d.usage, d.bind, d.cpu_access, d.misc, d.stride};
        return device.CreateBuffer(&native, data, receive<ID3D11Buffer>(object));
    }
    if (d.kind == Kind::texture_1d) {
        const D3D11_TEXTURE1D_DESC native{d.width, d.levels, d.layers,     d.format,
                                          d.usage, d.bind,   d.cpu_access, d.misc};
        return device.CreateTexture1D(&native, data, receive<ID3D11Texture1D>(object));
    }
    if (d.kind == Kind::volume_texture) {
        const D3D11_TEXTURE3D_DESC native{d.width, d.height, d.depth,      d.levels, d.format,
                                          d.usage, d.bind,   d.cpu_access, d.misc};
        return device.CreateTexture3D(&native, data, receive<ID3D11Texture3D>(object));
    }
    const D3D11_TEXTURE2D_DESC native{d.width,       d.height, d.levels, d.layers,     d.format,
                                      d.multisample, d.usage,  d.bind,   d.cpu_access, d.misc};
    return device.CreateTexture2D(&native, data, receive<ID3D11Texture2D>(object));
}

} // namespace losable::d3d11
