#pragma once

#include "proxy/com/base_texture.hpp"

namespace losable::proxy {

class Texture final : public BaseTexture<IDirect3DTexture9> {
public:
    using BaseTexture::BaseTexture;

    HRESULT WINAPI GetLevelDesc(UINT level, D3DSURFACE_DESC* out) override;
    HRESULT WINAPI GetSurfaceLevel(UINT level, IDirect3DSurface9** out) override;
    HRESULT WINAPI LockRect(UINT level, D3DLOCKED_RECT* out, const RECT* rect, DWORD flags) override;
    HRESULT WINAPI UnlockRect(UINT level) override;
    HRESULT WINAPI AddDirtyRect(const RECT* rect) override;
};

} // namespace losable::proxy
