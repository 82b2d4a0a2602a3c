#pragma once

#include "proxy/com/resource.hpp"

namespace losable::proxy {

class Surface final : public Resource<IDirect3DSurface9> {
public:
    using Resource::Resource;

    HRESULT WINAPI GetContainer(REFIID id, void** out) override;
    HRESULT WINAPI GetDesc(D3DSURFACE_DESC* out) override;
    HRESULT WINAPI LockRect(D3DLOCKED_RECT* out, const RECT* rect, DWORD flags) override;
    HRESULT WINAPI UnlockRect() override;
    HRESULT WINAPI GetDC(HDC* out) override;
    HRESULT WINAPI ReleaseDC(HDC context) override;
};

} // namespace losable::proxy
