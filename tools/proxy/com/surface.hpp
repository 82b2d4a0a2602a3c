#pragma once

#include "proxy/com/resource.hpp"

namespace losable::proxy {

class Surface final : public Resource<IDirect3DSurface9> {
public:
    using Resource::Resource;

    HRESULT WINAPI GetContainer(REFIID id, void** out) noexcept override;
    HRESULT WINAPI GetDesc(D3DSURFACE_DESC* out) noexcept override;
    HRESULT WINAPI LockRect(D3DLOCKED_RECT* out, const RECT* rect, DWORD flags) noexcept override;
    HRESULT WINAPI UnlockRect() noexcept override;
    HRESULT WINAPI GetDC(HDC* out) noexcept override;
    HRESULT WINAPI ReleaseDC(HDC context) noexcept override;
};

} // namespace losable::proxy
