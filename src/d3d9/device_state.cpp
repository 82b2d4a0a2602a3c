#include "d3d9/device_state.hpp"

#include <algorithm>
#include <cstring>

namespace losable::d3d9 {
namespace {

/// How many registers of each kind a shader stage has. Asking for more fails the whole call.
struct RegisterCounts {
    UINT floats;
    UINT others;
};

RegisterCounts vertex_registers(const D3DCAPS9& caps) {
    return {std::min<UINT>(caps.MaxVertexShaderConst, 256), 16};
}

RegisterCounts pixel_registers(const D3DCAPS9& caps) {
    const DWORD major = D3DSHADER_VERSION_MAJOR(caps.PixelShaderVersion);
    const UINT before_model_3 = major == 2 ? 32 : 8;
    return {major >= 3 ? 224 : before_model_3, 16};
}

UINT clip_planes_of(const D3DCAPS9& caps) {
    return std::min<UINT>(caps.MaxUserClipPlanes, clip_plane_count);
}

bool has_slot(const D3DCAPS9& caps, UINT index) {
    if (index < slot::depth) {
        return index < caps.NumSimultaneousRTs;
    }
    return index < slot::streams || index >= slot::indices || index - slot::streams < caps.MaxStreams;
}

template <class Interface, class Get>
IUnknown* borrow(Get get) {
    ComPtr<Interface> object;
    get(object.GetAddressOf());
    return object.Get();
}

/// Tells whether a part of one state differs, bit for bit, from the same part of another.
class Difference {
public:
    Difference(const DeviceState& wanted, const DeviceState* current) : wanted_(wanted), current_(current) {}

    template <class Part>
    bool operator()(const Part& part_of_wanted) const {
        const auto* part = reinterpret_cast<const std::byte*>(&part_of_wanted);
        const auto offset = part - reinterpret_cast<const std::byte*>(&wanted_);
        return current_ == nullptr ||
               std::memcmp(part, reinterpret_cast<const std::byte*>(current_) + offset, sizeof(Part)) != 0;
    }

private:
    const DeviceState& wanted_;
    const DeviceState* current_;
};

void apply_objects(IDirect3DDevice9& device, const D3DCAPS9& caps, const DeviceState& wanted,
                   const DeviceState* current) {
    const Difference differs(wanted, current);
    const auto rebound = [&](UINT index) {
        return current == nullptr || current->objects[index] != wanted.objects[index];
    };
    // A declaration replaces the FVF. Without one, the FVF makes its own.
    const bool by_fvf = wanted.fvf != 0 && wanted.objects[slot::declaration] == nullptr;
    for (UINT index = 0; index < slot::count; ++index) {
        if (!has_slot(caps, index) || (index == slot::declaration && by_fvf)) {
            continue;
        }
        const bool is_stream = index >= slot::streams && index < slot::indices;
        const bool stream_differs = is_stream && differs(wanted.streams[index - slot::streams]);
        if (rebound(index) || stream_differs) {
            bind_object(device, wanted, index, wanted.objects[index]);
        }
        if (stream_differs) {
            device.SetStreamSourceFreq(index - slot::streams,
                                       wanted.streams[index - slot::streams].frequency);
        }
    }
    if (by_fvf) {
        device.SetFVF(wanted.fvf);
    }
    // Binding target 0 resets both of these.
    if (wanted.viewport.Width != 0 &&
        (rebound(slot::targets) || differs(wanted.viewport) || differs(wanted.scissor))) {
        device.SetViewport(&wanted.viewport);
        device.SetScissorRect(&wanted.scissor);
    }
}

void apply_switches(IDirect3DDevice9& device, const DeviceState& wanted, const Difference& differs) {
    for (const StateRow& row : render_state_rows()) {
        if (differs(wanted.render[row.type])) {
            device.SetRenderState(static_cast<D3DRENDERSTATETYPE>(row.type), wanted.render[row.type]);
        }
    }
    for (UINT index = 0; index < sampler_count; ++index) {
        for (const StateRow& row : sampler_state_rows()) {
            if (differs(wanted.samplers[index][row.type])) {
                device.SetSamplerState(sampler_number(index), static_cast<D3DSAMPLERSTATETYPE>(row.type),
                                       wanted.samplers[index][row.type]);
            }
        }
    }
    for (UINT stage = 0; stage < stage_count; ++stage) {
        for (const StateRow& row : stage_state_rows()) {
            if (differs(wanted.stages[stage][row.type])) {
                device.SetTextureStageState(stage, static_cast<D3DTEXTURESTAGESTATETYPE>(row.type),
                                            wanted.stages[stage][row.type]);
            }
        }
    }
}

void apply_lights(IDirect3DDevice9& device, const DeviceState& wanted, const DeviceState* current) {
    if (current != nullptr) {
        for (const auto& [index, state] : current->lights) {
            if (state.enabled && !wanted.lights.contains(index)) {
                device.LightEnable(index, FALSE);
            }
        }
    }
    for (const auto& [index, state] : wanted.lights) {
        device.SetLight(index, &state.light);
        device.LightEnable(index, state.enabled);
    }
}

void apply_constants(IDirect3DDevice9& device, const D3DCAPS9& caps, const DeviceState& wanted,
                     const Difference& differs) {
    if (const auto& constants = wanted.vertex_constants; differs(constants)) {
        const RegisterCounts counts = vertex_registers(caps);
        device.SetVertexShaderConstantF(0, constants.floats[0].data(), counts.floats);
        device.SetVertexShaderConstantI(0, constants.integers[0].data(), counts.others);
        device.SetVertexShaderConstantB(0, constants.booleans.data(), counts.others);
    }
    if (const auto& constants = wanted.pixel_constants; differs(constants)) {
        const RegisterCounts counts = pixel_registers(caps);
        device.SetPixelShaderConstantF(0, constants.floats[0].data(), counts.floats);
        device.SetPixelShaderConstantI(0, constants.integers[0].data(), counts.others);
        device.SetPixelShaderConstantB(0, constants.booleans.data(), counts.others);
    }
}

void read_switches(IDirect3DDevice9& device, DeviceState& state) {
    for (const StateRow& row : render_state_rows()) {
        device.GetRenderState(static_cast<D3DRENDERSTATETYPE>(row.type), &state.render[row.type]);
    }
    for (UINT index = 0; index < sampler_count; ++index) {
        for (const StateRow& row : sampler_state_rows()) {
            device.GetSamplerState(sampler_number(index), static_cast<D3DSAMPLERSTATETYPE>(row.type),
                                   &state.samplers[index][row.type]);
        }
    }
    for (UINT stage = 0; stage < stage_count; ++stage) {
        for (const StateRow& row : stage_state_rows()) {
            device.GetTextureStageState(stage, static_cast<D3DTEXTURESTAGESTATETYPE>(row.type),
                                        &state.stages[stage][row.type]);
        }
    }
}

void read_constants(IDirect3DDevice9& device, const D3DCAPS9& caps, DeviceState& state) {
    const RegisterCounts vertex = vertex_registers(caps);
    device.GetVertexShaderConstantF(0, state.vertex_constants.floats[0].data(), vertex.floats);
    device.GetVertexShaderConstantI(0, state.vertex_constants.integers[0].data(), vertex.others);
    device.GetVertexShaderConstantB(0, state.vertex_constants.booleans.data(), vertex.others);
    const RegisterCounts pixel = pixel_registers(caps);
    device.GetPixelShaderConstantF(0, state.pixel_constants.floats[0].data(), pixel.floats);
    device.GetPixelShaderConstantI(0, state.pixel_constants.integers[0].data(), pixel.others);
    device.GetPixelShaderConstantB(0, state.pixel_constants.booleans.data(), pixel.others);
}

void read_objects(IDirect3DDevice9& device, const D3DCAPS9& caps, DeviceState& state) {
    for (UINT index = 0; index < slot::count; ++index) {
        state.objects[index] = has_slot(caps, index) ? bound_object(device, index) : nullptr;
    }
    for (UINT stream = 0; stream < stream_count && stream < caps.MaxStreams; ++stream) {
        ComPtr<IDirect3DVertexBuffer9> buffer;
        StreamState& values = state.streams[stream];
        device.GetStreamSource(stream, &buffer, &values.offset, &values.stride);
        device.GetStreamSourceFreq(stream, &values.frequency);
    }
}

} // namespace

bool read_state(IDirect3DDevice9& device, const D3DCAPS9& caps, DeviceState& state) {
    if (DWORD probe = 0; FAILED(device.GetRenderState(D3DRS_FILLMODE, &probe))) {
        return false;
    }
    read_switches(device, state);
    read_constants(device, caps, state);
    read_objects(device, caps, state);
    for (UINT index = 0; index < transform_count; ++index) {
        device.GetTransform(transform_number(index), &state.transforms[index]);
    }
    for (UINT index = 0; index < clip_planes_of(caps); ++index) {
        device.GetClipPlane(index, state.clip_planes[index].data());
    }
    state.lights.clear();
    for (DWORD index = 0; index < probed_light_count; ++index) {
        if (LightState light; SUCCEEDED(device.GetLight(index, &light.light))) {
            device.GetLightEnable(index, &light.enabled);
            state.lights.emplace(index, light);
        }
    }
    device.GetMaterial(&state.material);
    device.GetViewport(&state.viewport);
    device.GetScissorRect(&state.scissor);
    device.GetFVF(&state.fvf);
    state.patch_segments = device.GetNPatchMode();
    state.software_vertex_processing = device.GetSoftwareVertexProcessing();
    return true;
}

void apply_state(IDirect3DDevice9& device, const D3DCAPS9& caps, const DeviceState& wanted,
                 const DeviceState* current) {
    const Difference differs(wanted, current);
    // State blocks do not record this one, and only mixed devices may change it.
    if (current != nullptr && differs(wanted.software_vertex_processing)) {
        device.SetSoftwareVertexProcessing(wanted.software_vertex_processing);
    }
    apply_objects(device, caps, wanted, current);
    apply_switches(device, wanted, differs);
    apply_constants(device, caps, wanted, differs);
    apply_lights(device, wanted, current);
    for (UINT index = 0; index < transform_count; ++index) {
        if (differs(wanted.transforms[index])) {
            device.SetTransform(transform_number(index), &wanted.transforms[index]);
        }
    }
    for (UINT index = 0; index < clip_planes_of(caps); ++index) {
        if (differs(wanted.clip_planes[index])) {
            device.SetClipPlane(index, wanted.clip_planes[index].data());
        }
    }
    if (differs(wanted.material)) {
        device.SetMaterial(&wanted.material);
    }
    if (differs(wanted.patch_segments)) {
        device.SetNPatchMode(wanted.patch_segments);
    }
}

IUnknown* bound_object(IDirect3DDevice9& device, UINT index) {
    if (index < slot::depth) {
        return borrow<IDirect3DSurface9>([&](auto out) { device.GetRenderTarget(index, out); });
    }
    if (index >= slot::textures && index < slot::streams) {
        return borrow<IDirect3DBaseTexture9>(
            [&](auto out) { device.GetTexture(sampler_number(index - slot::textures), out); });
    }
    switch (index) {
    case slot::depth: return borrow<IDirect3DSurface9>([&](auto out) { device.GetDepthStencilSurface(out); });
    case slot::indices: return borrow<IDirect3DIndexBuffer9>([&](auto out) { device.GetIndices(out); });
    case slot::declaration:
        return borrow<IDirect3DVertexDeclaration9>([&](auto out) { device.GetVertexDeclaration(out); });
    case slot::vertex_shader:
        return borrow<IDirect3DVertexShader9>([&](auto out) { device.GetVertexShader(out); });
    case slot::pixel_shader:
        return borrow<IDirect3DPixelShader9>([&](auto out) { device.GetPixelShader(out); });
    default:
        return borrow<IDirect3DVertexBuffer9>([&](auto out) {
            StreamState unused;
            device.GetStreamSource(index - slot::streams, out, &unused.offset, &unused.stride);
        });
    }
}

void bind_object(IDirect3DDevice9& device, const DeviceState& state, UINT index, IUnknown* object) {
    if (index < slot::depth) {
        if (index != slot::targets || object != nullptr) {
            device.SetRenderTarget(index, static_cast<IDirect3DSurface9*>(object));
        }
        return;
    }
    if (index >= slot::textures && index < slot::streams) {
        device.SetTexture(sampler_number(index - slot::textures),
                          static_cast<IDirect3DBaseTexture9*>(object));
        return;
    }
    switch (index) {
    case slot::depth: device.SetDepthStencilSurface(static_cast<IDirect3DSurface9*>(object)); break;
    case slot::indices: device.SetIndices(static_cast<IDirect3DIndexBuffer9*>(object)); break;
    case slot::declaration:
        device.SetVertexDeclaration(static_cast<IDirect3DVertexDeclaration9*>(object));
        break;
    case slot::vertex_shader: device.SetVertexShader(static_cast<IDirect3DVertexShader9*>(object)); break;
    case slot::pixel_shader: device.SetPixelShader(static_cast<IDirect3DPixelShader9*>(object)); break;
    default: {
        const StreamState& stream = state.streams[index - slot::streams];
        device.SetStreamSource(index - slot::streams, static_cast<IDirect3DVertexBuffer9*>(object),
                               stream.offset, stream.stride);
    }
    }
}

} // namespace losable::d3d9
