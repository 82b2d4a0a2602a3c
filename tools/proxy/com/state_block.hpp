#pragma once

#include "proxy/com/object.hpp"
#include "proxy/com/saved_state.hpp"

namespace losable::proxy {

class StateBlock final : public Child<IDirect3DStateBlock9> {
public:
    using Child::Child;

    HRESULT WINAPI Capture() noexcept override;
    HRESULT WINAPI Apply() noexcept override;

    /// Mirrors the real block. Guarded by the mutex.
    SavedState saved;

private:
    void on_unreferenced() override { saved = {}; }
};

} // namespace losable::proxy
