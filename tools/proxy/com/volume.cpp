#include "proxy/com/volume.hpp"

namespace losable::proxy {

HRESULT Volume::GetContainer(REFIID id, void** out) noexcept {
    const Call call = LOSABLE_CALL(CallKind::other);
    LOSABLE_ADMIT(call, out)
    return hand_out_container(call, real()->GetContainer(id, out), id, out);
}

HRESULT Volume::GetDesc(D3DVOLUME_DESC* out) noexcept {
    LOSABLE_ADMIT(LOSABLE_CALL(CallKind::other))
    return described(real()->GetDesc(out), out);
}

HRESULT Volume::LockBox(D3DLOCKED_BOX* out, const D3DBOX* box, DWORD flags) noexcept {
    LOSABLE_ADMIT(LOSABLE_CALL_WITH(CallKind::lock, flags), out)
    return lock(place(box_of(box)), flags, out, [&] { return real()->LockBox(out, box, flags); });
}

HRESULT Volume::UnlockBox() noexcept {
    LOSABLE_ADMIT(LOSABLE_CALL(CallKind::unlock))
    return unlock(place(), [&] { return real()->UnlockBox(); });
}

} // namespace losable::proxy
