#include "proxy/com/cube_texture.hpp"

namespace losable::proxy {

HRESULT CubeTexture::GetLevelDesc(UINT level, D3DSURFACE_DESC* out) noexcept {
    LOSABLE_FORWARD(GetLevelDesc(level, out));
}

HRESULT CubeTexture::GetCubeMapSurface(D3DCUBEMAP_FACES side, UINT level, IDirect3DSurface9** out) noexcept {
    const Call call = LOSABLE_CALL(CallKind::other);
    LOSABLE_ADMIT(call, out)
    return level_result(call, real()->GetCubeMapSurface(side, level, out), side, level, out);
}

HRESULT CubeTexture::LockRect(D3DCUBEMAP_FACES side, UINT level, D3DLOCKED_RECT* out, const RECT* rect,
                              DWORD flags) noexcept {
    LOSABLE_ADMIT(LOSABLE_CALL_WITH(CallKind::lock, flags), out)
    return locked(real()->LockRect(side, level, out, rect, flags), flags);
}

HRESULT CubeTexture::UnlockRect(D3DCUBEMAP_FACES side, UINT level) noexcept {
    LOSABLE_ADMIT(LOSABLE_CALL(CallKind::unlock))
    return real()->UnlockRect(side, level);
}

HRESULT CubeTexture::AddDirtyRect(D3DCUBEMAP_FACES side, const RECT* rect) noexcept {
    LOSABLE_ADMIT(LOSABLE_CALL(CallKind::other))
    dirty = true;
    return real()->AddDirtyRect(side, rect);
}

} // namespace losable::proxy
