#include "proxy/com/texture.hpp"

namespace losable::proxy {

HRESULT Texture::GetLevelDesc(UINT level, D3DSURFACE_DESC* out) noexcept {
    LOSABLE_FORWARD(GetLevelDesc(level, out));
}

HRESULT Texture::GetSurfaceLevel(UINT level, IDirect3DSurface9** out) noexcept {
    const Call call = LOSABLE_CALL(CallKind::other);
    LOSABLE_ADMIT(call, out)
    return level_result(call, real()->GetSurfaceLevel(level, out), 0, level, out);
}

HRESULT Texture::LockRect(UINT level, D3DLOCKED_RECT* out, const RECT* rect, DWORD flags) noexcept {
    LOSABLE_ADMIT(LOSABLE_CALL_WITH(CallKind::lock, flags), out)
    return locked(real()->LockRect(level, out, rect, flags), flags);
}

HRESULT Texture::UnlockRect(UINT level) noexcept {
    LOSABLE_ADMIT(LOSABLE_CALL(CallKind::unlock))
    return real()->UnlockRect(level);
}

HRESULT Texture::AddDirtyRect(const RECT* rect) noexcept {
    LOSABLE_ADMIT(LOSABLE_CALL(CallKind::other))
    dirty = true;
    return real()->AddDirtyRect(rect);
}

} // namespace losable::proxy
