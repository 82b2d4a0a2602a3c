#pragma once

#include "d3d9/com.hpp"

#include <array>
#include <map>
#include <span>

// Everything that Reset clears, as one value.
namespace losable::d3d9 {

inline constexpr UINT sampler_count = 21;
inline constexpr UINT stage_count = 8;
inline constexpr UINT stream_count = 16;
inline constexpr UINT target_count = 4;
inline constexpr UINT clip_plane_count = 8;
inline constexpr UINT transform_count = 266;
/// Direct3D cannot list lights, so read_state() tries the indices below this.
inline constexpr DWORD probed_light_count = 256;

/// Samplers are 0 to 15, the displacement sampler and four vertex samplers. These convert between
/// Direct3D's numbers and array indices; an invalid number gives an index past the array.
[[nodiscard]] constexpr DWORD sampler_number(UINT index) {
    return index < 16 ? index : D3DDMAPSAMPLER + (index - 16);
}
[[nodiscard]] constexpr UINT sampler_index(DWORD number) {
    if (number < 16) {
        return number;
    }
    return number >= D3DDMAPSAMPLER && number <= D3DVERTEXTEXTURESAMPLER3 ? number - D3DDMAPSAMPLER + 16
                                                                          : sampler_count;
}

/// Likewise for transforms: view, projection, 8 texture matrices and 256 world matrices.
[[nodiscard]] constexpr D3DTRANSFORMSTATETYPE transform_number(UINT index) {
    const UINT texture_or_world = index < 10 ? D3DTS_TEXTURE0 + (index - 2) : 256 + (index - 10);
    return static_cast<D3DTRANSFORMSTATETYPE>(index < 2 ? D3DTS_VIEW + index : texture_or_world);
}
[[nodiscard]] constexpr UINT transform_index(D3DTRANSFORMSTATETYPE type) {
    const auto number = static_cast<UINT>(type);
    if (type == D3DTS_VIEW || type == D3DTS_PROJECTION) {
        return number - D3DTS_VIEW;
    }
    if (type >= D3DTS_TEXTURE0 && type <= D3DTS_TEXTURE7) {
        return number - D3DTS_TEXTURE0 + 2;
    }
    return number >= 256 && number < 512 ? number - 256 + 10 : transform_count;
}

/// A render, sampler or stage state that exists, with its value on a new device.
struct StateRow {
    DWORD type;
    const char* name;
    DWORD initial;
};
[[nodiscard]] std::span<const StateRow> render_state_rows();
[[nodiscard]] std::span<const StateRow> sampler_state_rows();
[[nodiscard]] std::span<const StateRow> stage_state_rows();

template <std::size_t float_count>
struct ShaderConstants {
    std::array<std::array<float, 4>, float_count> floats{};
    std::array<std::array<int, 4>, 16> integers{};
    std::array<BOOL, 16> booleans{};
};

struct LightState {
    D3DLIGHT9 light{};
    BOOL enabled = FALSE;
};

struct StreamState {
    UINT offset = 0;
    UINT stride = 0;
    UINT frequency = 1;
};

/// Indices into DeviceState::objects.
namespace slot {
inline constexpr UINT targets = 0;
inline constexpr UINT depth = targets + target_count;
inline constexpr UINT textures = depth + 1;
inline constexpr UINT streams = textures + sampler_count;
inline constexpr UINT indices = streams + stream_count;
inline constexpr UINT declaration = indices + 1;
inline constexpr UINT vertex_shader = declaration + 1;
inline constexpr UINT pixel_shader = vertex_shader + 1;
inline constexpr UINT count = pixel_shader + 1;
} // namespace slot

/// About 30 KB: keep it off small stacks.
struct DeviceState {
    std::array<DWORD, D3DRS_BLENDOPALPHA + 1> render{};
    std::array<std::array<DWORD, D3DSAMP_DMAPOFFSET + 1>, sampler_count> samplers{};
    std::array<std::array<DWORD, D3DTSS_CONSTANT + 1>, stage_count> stages{};
    std::array<D3DMATRIX, transform_count> transforms{};
    std::array<std::array<float, 4>, clip_plane_count> clip_planes{};
    std::map<DWORD, LightState> lights;
    D3DMATERIAL9 material{};
    ShaderConstants<256> vertex_constants;
    ShaderConstants<224> pixel_constants;
    std::array<StreamState, stream_count> streams{};
    D3DVIEWPORT9 viewport{};
    RECT scissor{};
    DWORD fvf = 0;
    float patch_segments = 0;
    BOOL software_vertex_processing = FALSE;
    /// What is bound. Not owned. Each points to the interface that its Set call takes.
    std::array<IUnknown*, slot::count> objects{};
};

/// The state of a new device without a depth buffer. The viewport and scissor rectangle are empty.
void set_defaults(DeviceState& state, const D3DCAPS9& caps);

/// Fills `state` through Get calls. False if the device will not tell, as a pure one does not.
[[nodiscard]] bool read_state(IDirect3DDevice9& device, const D3DCAPS9& caps, DeviceState& state);

/// Sets what differs from `current`, or everything if that is null. Target 0 stays if `wanted` has
/// none, and so do the viewport and scissor rectangle if its viewport is empty.
void apply_state(IDirect3DDevice9& device, const D3DCAPS9& caps, const DeviceState& wanted,
                 const DeviceState* current);

/// The object in one slot, with no reference added.
[[nodiscard]] IUnknown* bound_object(IDirect3DDevice9& device, UINT index);
/// Binds one slot. A stream's offset and stride come from `state`.
void bind_object(IDirect3DDevice9& device, const DeviceState& state, UINT index, IUnknown* object);

} // namespace losable::d3d9
