#include "proxy/com/surface.hpp"

namespace losable::proxy {

HRESULT Surface::GetContainer(REFIID id, void** out) noexcept {
    const Call call = LOSABLE_CALL(CallKind::other);
    LOSABLE_ADMIT(call, out)
    return hand_out_container(call, real()->GetContainer(id, out), id, out);
}

HRESULT Surface::GetDesc(D3DSURFACE_DESC* out) noexcept {
    LOSABLE_FORWARD(GetDesc(out));
}

HRESULT Surface::LockRect(D3DLOCKED_RECT* out, const RECT* rect, DWORD flags) noexcept {
    LOSABLE_ADMIT(LOSABLE_CALL_WITH(CallKind::lock, flags), out)
    return locked(real()->LockRect(out, rect, flags), flags);
}

HRESULT Surface::UnlockRect() noexcept {
    LOSABLE_ADMIT(LOSABLE_CALL(CallKind::unlock))
    return real()->UnlockRect();
}

HRESULT Surface::GetDC(HDC* out) noexcept {
    LOSABLE_ADMIT(LOSABLE_CALL(CallKind::lock), out)
    return locked(real()->GetDC(out), 0);
}

HRESULT Surface::ReleaseDC(HDC context) noexcept {
    LOSABLE_ADMIT(LOSABLE_CALL(CallKind::unlock))
    return real()->ReleaseDC(context);
}

} // namespace losable::proxy
