#pragma once

#include "proxy/com/object.hpp"

namespace losable::proxy {

class SwapChain final : public Child<IDirect3DSwapChain9Ex> {
public:
    using Child::Child;

    HRESULT WINAPI Present(const RECT* from, const RECT* to, HWND window, const RGNDATA* region,
                           DWORD flags) override;
    HRESULT WINAPI GetFrontBufferData(IDirect3DSurface9* to) override;
    HRESULT WINAPI GetBackBuffer(UINT buffer, D3DBACKBUFFER_TYPE type, IDirect3DSurface9** out) override;
    HRESULT WINAPI GetRasterStatus(D3DRASTER_STATUS* out) override;
    HRESULT WINAPI GetDisplayMode(D3DDISPLAYMODE* out) override;
    HRESULT WINAPI GetPresentParameters(D3DPRESENT_PARAMETERS* out) override;
    HRESULT WINAPI GetLastPresentCount(UINT* out) override;
    HRESULT WINAPI GetPresentStats(D3DPRESENTSTATS* out) override;
    HRESULT WINAPI GetDisplayModeEx(D3DDISPLAYMODEEX* mode, D3DDISPLAYROTATION* rotation) override;
};

} // namespace losable::proxy
