#include "proxy/com/turn.hpp"

namespace losable::proxy {

void TurnLock::wait() {
    // Most turns are shorter than falling asleep.
    constexpr int spins = 200;
    constexpr DWORD patience_ms = 200;
    for (int spin = 0; spin < spins; ++spin) {
        YieldProcessor();
        if (contenders_.load(std::memory_order_relaxed) == 0 && try_take()) {
            return;
        }
    }
    if (contenders_.fetch_add(1) == 0 || WaitForSingleObject(handed_over_, patience_ms) == WAIT_OBJECT_0) {
        return;
    }
    while (MsgWaitForMultipleObjects(1, &handed_over_, FALSE, INFINITE, QS_SENDMESSAGE) ==
           WAIT_OBJECT_0 + 1) {
        MSG message;
        PeekMessageW(&message, nullptr, 0, 0, PM_NOREMOVE | PM_QS_SENDMESSAGE);
    }
}

} // namespace losable::proxy
