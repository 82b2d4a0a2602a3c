#include "d3d9/visits.hpp"

#include <algorithm>

namespace losable::d3d9 {

Visits::Visits(core::Registry& registry) : registry_(registry) {
    registry_.set_thread(0);
}

bool Visits::begin() {
    if (registry_.on_device_thread()) {
        return false;
    }
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return visitor_ == 0; });
    return enter(lock);
}

bool Visits::begin_drawing() {
    std::unique_lock lock(mutex_);
    if (visitor_ != 0) {
        return false;
    }
    drawer_ = os::current_thread();
    return enter(lock);
}

bool Visits::enter(std::unique_lock<std::mutex>& lock) {
    if (registry_.closed()) {
        return false;
    }
    visitor_ = os::current_thread();
    ++count_;
    registry_.set_thread(visitor_);
    lock.unlock();
    registry_.begin_frame(); // So that nothing closes it under the visitor's feet.
    if (detach_wanted_) {
        end();
        return false;
    }
    return true;
}

void Visits::end() {
    if (detach_wanted_) {
        registry_.detach();
    }
    registry_.end_frame();
    const std::lock_guard lock(mutex_);
    registry_.set_thread(0);
    visitor_ = 0;
    changed_.notify_all();
}

bool Visits::is_drawing_thread() const {
    const std::lock_guard lock(mutex_);
    return drawer_ == os::current_thread();
}

bool Visits::await_visit(std::chrono::milliseconds time) {
    std::unique_lock lock(mutex_);
    return changed_.wait_for(lock, time, [&, before = count_] { return count_ != before; });
}

bool Visits::await_detach(std::chrono::milliseconds time) {
    // A longer time would overflow the clock, and end the wait at once.
    constexpr std::chrono::milliseconds longest = std::chrono::hours(24 * 365);
    std::unique_lock lock(mutex_);
    return changed_.wait_for(lock, std::min(time, longest),
                             [&] { return registry_.closed() && visitor_ == 0; });
}

} // namespace losable::d3d9
