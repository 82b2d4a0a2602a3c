#include "proxy/com/surface.hpp"

namespace losable::proxy {

HRESULT Surface::GetContainer(REFIID id, void** out) {
    const Call call = LOSABLE_CALL(CallKind::other);
    LOSABLE_ADMIT(call, out)
    return hand_out_container(call, real()->GetContainer(id, out), id, out);
}

HRESULT Surface::GetDesc(D3DSURFACE_DESC* out) {
    LOSABLE_FORWARD(GetDesc(out));
}

HRESULT Surface::LockRect(D3DLOCKED_RECT* out, const RECT* rect, DWORD flags) {
    LOSABLE_ADMIT(LOSABLE_CALL_WITH(CallKind::lock, flags), out)
    return locked(real()->LockRect(out, rect, flags), flags);
}

HRESULT Surface::UnlockRect() {
    LOSABLE_ADMIT(LOSABLE_CALL(CallKind::unlock))
    return real()->UnlockRect();
}

HRESULT Surface::GetDC(HDC* out) {
    LOSABLE_ADMIT(LOSABLE_CALL(CallKind::lock), out)
    return locked(real()->GetDC(out), 0);
}

HRESULT Surface::ReleaseDC(HDC context) {
    LOSABLE_ADMIT(LOSABLE_CALL(CallKind::unlock))
    return real()->ReleaseDC(context);
}

} // namespace losable::proxy
