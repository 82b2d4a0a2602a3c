#include "proxy/com/volume_texture.hpp"

namespace losable::proxy {

HRESULT VolumeTexture::GetLevelDesc(UINT level, D3DVOLUME_DESC* out) noexcept {
    LOSABLE_FORWARD(GetLevelDesc(level, out));
}

HRESULT VolumeTexture::GetVolumeLevel(UINT level, IDirect3DVolume9** out) noexcept {
    const Call call = LOSABLE_CALL(CallKind::other);
    LOSABLE_ADMIT(call, out)
    return level_result(call, real()->GetVolumeLevel(level, out), 0, level, out);
}

HRESULT VolumeTexture::LockBox(UINT level, D3DLOCKED_BOX* out, const D3DBOX* box, DWORD flags) noexcept {
    LOSABLE_ADMIT(LOSABLE_CALL_WITH(CallKind::lock, flags), out)
    return locked(real()->LockBox(level, out, box, flags), flags);
}

HRESULT VolumeTexture::UnlockBox(UINT level) noexcept {
    LOSABLE_ADMIT(LOSABLE_CALL(CallKind::unlock))
    return real()->UnlockBox(level);
}

HRESULT VolumeTexture::AddDirtyBox(const D3DBOX* box) noexcept {
    LOSABLE_ADMIT(LOSABLE_CALL(CallKind::other))
    dirty = true;
    return real()->AddDirtyBox(box);
}

} // namespace losable::proxy
