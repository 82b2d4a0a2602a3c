#include "proxy/com/state_block.hpp"

#include "proxy/com/device.hpp"

namespace losable::proxy {

HRESULT StateBlock::Capture() noexcept {
    LOSABLE_ADMIT(LOSABLE_CALL(CallKind::other))
    const HRESULT result = real()->Capture();
    if (SUCCEEDED(result)) {
        const Lock lock(device().parts().mutex);
        saved.capture(device().state());
    }
    return result;
}

HRESULT StateBlock::Apply() noexcept {
    LOSABLE_ADMIT(LOSABLE_CALL(CallKind::other))
    const HRESULT result = real()->Apply();
    if (SUCCEEDED(result)) {
        const Lock lock(device().parts().mutex);
        saved.apply(device().state());
        device().attention |= saved.binds_objects();
    }
    return result;
}

} // namespace losable::proxy
