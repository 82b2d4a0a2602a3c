#include "proxy/com/device.hpp"

// The methods that draw, clear and copy.
#define LOSABLE_DRAW(...)                                                                                    \
    LOSABLE_ADMIT(LOSABLE_CALL(CallKind::work))                                                              \
    if (attention) [[unlikely]] {                                                                            \
        parts_.observer.drawing(*this, Draw{__VA_ARGS__}, LOSABLE_CALL(CallKind::work));                     \
    }

namespace losable::proxy {

HRESULT Device::DrawPrimitive(D3DPRIMITIVETYPE type, UINT first, UINT count) noexcept {
    LOSABLE_DRAW(.primitive = type)
    return real()->DrawPrimitive(type, first, count);
}

HRESULT Device::DrawIndexedPrimitive(D3DPRIMITIVETYPE type, INT base, UINT lowest, UINT vertices, UINT first,
                                     UINT count) noexcept {
    LOSABLE_DRAW(.primitive = type, .indexed = true)
    return real()->DrawIndexedPrimitive(type, base, lowest, vertices, first, count);
}

HRESULT Device::DrawPrimitiveUP(D3DPRIMITIVETYPE type, UINT count, const void* data, UINT stride) noexcept {
    LOSABLE_DRAW(.primitive = type, .from_memory = true)
    const HRESULT result = real()->DrawPrimitiveUP(type, count, data, stride);
    if (SUCCEEDED(result) && count != 0) {
        state_.values.objects[d3d9::slot::streams] = nullptr;
    }
    return result;
}

HRESULT Device::DrawIndexedPrimitiveUP(D3DPRIMITIVETYPE type, UINT lowest, UINT vertices, UINT count,
                                       const void* indices, D3DFORMAT format, const void* data,
                                       UINT stride) noexcept {
    LOSABLE_DRAW(.primitive = type, .indexed = true, .from_memory = true)
    const HRESULT result =
        real()->DrawIndexedPrimitiveUP(type, lowest, vertices, count, indices, format, data, stride);
    if (SUCCEEDED(result) && count != 0) {
        state_.values.objects[d3d9::slot::streams] = nullptr;
        state_.values.objects[d3d9::slot::indices] = nullptr;
    }
    return result;
}

HRESULT Device::DrawRectPatch(UINT handle, const float* segments, const D3DRECTPATCH_INFO* patch) noexcept {
    LOSABLE_DRAW(.primitive = D3DPT_TRIANGLELIST)
    return real()->DrawRectPatch(handle, segments, patch);
}

HRESULT Device::DrawTriPatch(UINT handle, const float* segments, const D3DTRIPATCH_INFO* patch) noexcept {
    LOSABLE_DRAW(.primitive = D3DPT_TRIANGLELIST)
    return real()->DrawTriPatch(handle, segments, patch);
}

HRESULT Device::Clear(DWORD count, const D3DRECT* rects, DWORD flags, D3DCOLOR colour, float depth,
                      DWORD stencil) noexcept {
    LOSABLE_ADMIT(LOSABLE_CALL(CallKind::work))
    if (attention) {
        parts_.observer.cleared(*this, flags);
    }
    return real()->Clear(count, rects, flags, colour, depth, stencil);
}

HRESULT Device::ProcessVertices(UINT first, UINT first_out, UINT count, IDirect3DVertexBuffer9* to,
                                IDirect3DVertexDeclaration9* declaration, DWORD flags) noexcept {
    LOSABLE_ADMIT(LOSABLE_CALL(CallKind::work))
    return wrote(real()->ProcessVertices(first, first_out, count, unwrap(to), unwrap(declaration), flags),
                 to);
}

HRESULT Device::UpdateSurface(IDirect3DSurface9* from, const RECT* rect, IDirect3DSurface9* to,
                              const POINT* point) noexcept {
    LOSABLE_ADMIT(LOSABLE_CALL(CallKind::work))
    return wrote(real()->UpdateSurface(unwrap(from), rect, unwrap(to), point), to);
}

HRESULT Device::UpdateTexture(IDirect3DBaseTexture9* from, IDirect3DBaseTexture9* to) noexcept {
    LOSABLE_ADMIT(LOSABLE_CALL(CallKind::work))
    const HRESULT result = real()->UpdateTexture(unwrap(from), unwrap(to));
    // It copies only the source's dirty regions, and then forgets them.
    const bool copied = SUCCEEDED(result) && from != nullptr && std::exchange(object_of(from)->dirty, false);
    return copied ? wrote(result, to) : result;
}

HRESULT Device::StretchRect(IDirect3DSurface9* from, const RECT* from_rect, IDirect3DSurface9* to,
                            const RECT* to_rect, D3DTEXTUREFILTERTYPE filter) noexcept {
    LOSABLE_ADMIT(LOSABLE_CALL(CallKind::work))
    if (Object* source = object_of(from); source != nullptr && source->root().wants_attention) {
        parts_.observer.copying(source->root(), LOSABLE_CALL(CallKind::work));
    }
    return wrote(real()->StretchRect(unwrap(from), from_rect, unwrap(to), to_rect, filter), to);
}

HRESULT Device::ColorFill(IDirect3DSurface9* to, const RECT* rect, D3DCOLOR colour) noexcept {
    LOSABLE_ADMIT(LOSABLE_CALL(CallKind::work))
    return wrote(real()->ColorFill(unwrap(to), rect, colour), to);
}

HRESULT Device::ComposeRects(IDirect3DSurface9* from, IDirect3DSurface9* to,
                             IDirect3DVertexBuffer9* from_rects, UINT count, IDirect3DVertexBuffer9* to_rects,
                             D3DCOMPOSERECTSOP operation, INT x, INT y) noexcept {
    LOSABLE_ADMIT(LOSABLE_CALL(CallKind::work))
    return wrote(real()->ComposeRects(unwrap(from), unwrap(to), unwrap(from_rects), count, unwrap(to_rects),
                                      operation, x, y),
                 to);
}

HRESULT Device::GetRenderTargetData(IDirect3DSurface9* from, IDirect3DSurface9* to) noexcept {
    LOSABLE_ADMIT(LOSABLE_CALL(CallKind::read_back))
    return wrote(real()->GetRenderTargetData(unwrap(from), unwrap(to)), to);
}

HRESULT Device::GetFrontBufferData(UINT chain, IDirect3DSurface9* to) noexcept {
    LOSABLE_ADMIT(LOSABLE_CALL(CallKind::read_back))
    return wrote(real()->GetFrontBufferData(chain, unwrap(to)), to);
}

HRESULT Device::ValidateDevice(DWORD* passes) noexcept {
    LOSABLE_ADMIT(LOSABLE_CALL(CallKind::read_back))
    return real()->ValidateDevice(passes);
}

HRESULT Device::CheckResourceResidency(IDirect3DResource9** resources, UINT32 count) noexcept {
    LOSABLE_ADMIT(LOSABLE_CALL(CallKind::other))
    std::vector<IDirect3DResource9*> unwrapped;
    for (UINT32 at = 0; resources != nullptr && at < count; ++at) {
        unwrapped.push_back(unwrap(resources[at]));
    }
    return real()->CheckResourceResidency(unwrapped.empty() ? resources : unwrapped.data(), count);
}

} // namespace losable::proxy
