#pragma once

#include "proxy/com/base_texture.hpp"

namespace losable::proxy {

class Texture final : public BaseTexture<IDirect3DTexture9> {
public:
    using BaseTexture::BaseTexture;

    HRESULT WINAPI GetLevelDesc(UINT level, D3DSURFACE_DESC* out) noexcept override;
    HRESULT WINAPI GetSurfaceLevel(UINT level, IDirect3DSurface9** out) noexcept override;
    HRESULT WINAPI LockRect(UINT level, D3DLOCKED_RECT* out, const RECT* rect, DWORD flags) noexcept override;
    HRESULT WINAPI UnlockRect(UINT level) noexcept override;
    HRESULT WINAPI AddDirtyRect(const RECT* rect) noexcept override;
};

} // namespace losable::proxy
