#include "proxy/com/swap_chain.hpp"

#include "proxy/com/device.hpp"

namespace losable::proxy {

HRESULT SwapChain::Present(const RECT* from, const RECT* to, HWND window, const RGNDATA* region,
                           DWORD flags) noexcept {
    return device().ask(LOSABLE_CALL(CallKind::present), [&] {
        return real() != nullptr ? real()->Present(from, to, window, region, flags) : D3D_OK;
    });
}

HRESULT SwapChain::GetFrontBufferData(IDirect3DSurface9* to) noexcept {
    LOSABLE_ADMIT(LOSABLE_CALL(CallKind::read_back))
    return drew(device().excused(real()->GetFrontBufferData(unwrap(to))), to);
}

HRESULT SwapChain::GetBackBuffer(UINT buffer, D3DBACKBUFFER_TYPE type, IDirect3DSurface9** out) noexcept {
    const Call call = LOSABLE_CALL(CallKind::other);
    LOSABLE_ADMIT(call, out)
    return device().hand_out(call, real()->GetBackBuffer(buffer, type, out), out);
}

HRESULT SwapChain::GetRasterStatus(D3DRASTER_STATUS* out) noexcept {
    LOSABLE_FORWARD(GetRasterStatus(out));
}

HRESULT SwapChain::GetDisplayMode(D3DDISPLAYMODE* out) noexcept {
    LOSABLE_FORWARD(GetDisplayMode(out));
}

HRESULT SwapChain::GetPresentParameters(D3DPRESENT_PARAMETERS* out) noexcept {
    LOSABLE_FORWARD(GetPresentParameters(out));
}

HRESULT SwapChain::GetLastPresentCount(UINT* out) noexcept {
    LOSABLE_FORWARD(GetLastPresentCount(out));
}

HRESULT SwapChain::GetPresentStats(D3DPRESENTSTATS* out) noexcept {
    LOSABLE_FORWARD(GetPresentStats(out));
}

HRESULT SwapChain::GetDisplayModeEx(D3DDISPLAYMODEEX* mode, D3DDISPLAYROTATION* rotation) noexcept {
    LOSABLE_FORWARD(GetDisplayModeEx(mode, rotation));
}

} // namespace losable::proxy
