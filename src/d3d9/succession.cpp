#include "d3d9/succession.hpp"

namespace losable::d3d9 {

bool Succession::is_home(const void* device) {
    const std::lock_guard lock(mutex_);
    const bool home = device_ == nullptr || device == device_;
    rival_scenes_ = home ? 0 : rival_scenes_;
    return home;
}

bool Succession::admits(const void* stranger, HWND window, Duration now) {
    // Time alone would move the guest to a second device whenever the whole host stalls.
    constexpr std::uint32_t many_scenes = 8;
    const std::lock_guard lock(mutex_);
    const bool takes_over = window_ != nullptr && (window == window_ || !IsWindowVisible(window_));
    if (stranger != nominee_ && !takes_over) {
        return false;
    }
    if (destroyed_ && (stranger == nominee_ || window == window_)) {
        return true;
    }
    rival_since_ = rival_scenes_++ == 0 ? now : rival_since_;
    return rival_scenes_ >= many_scenes && now - rival_since_ >= long_silence;
}

bool Succession::may_be_replaced_by(HWND window, bool full_screen) const {
    const std::lock_guard lock(mutex_);
    return window == window_ || full_screen || full_screen_ || !IsWindowVisible(window_);
}

bool Succession::window_is_gone() const {
    const std::lock_guard lock(mutex_);
    return !IsWindow(window_);
}

void Succession::settle(const void* device, HWND window, bool full_screen) {
    const std::lock_guard lock(mutex_);
    device_ = device;
    nominee_ = nominee_ == device ? nullptr : nominee_;
    window_ = window;
    full_screen_ = full_screen;
    destroyed_ = false;
    rival_scenes_ = 0;
}

void Succession::note_destroyed() {
    const std::lock_guard lock(mutex_);
    destroyed_ = true;
}

void Succession::nominate(const void* device) {
    const std::lock_guard lock(mutex_);
    nominee_ = device;
}

} // namespace losable::d3d9
