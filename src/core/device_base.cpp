#include <losable/device_base.hpp>

#include "core/supervisor.hpp"

namespace losable {

std::string_view to_string(DeviceStatus status) {
    static constexpr auto names =
        std::to_array<std::string_view>({"ready", "hidden", "lost", "blocked", "no device", "gave up"});
    return names.at(static_cast<std::size_t>(status));
}

core::Backend& DeviceBase::backend() const {
    return static_cast<core::Backend&>(registry().link());
}

bool DeviceBase::recover() {
    if (!registry().check_top_level("begin_frame() or recover()")) {
        return false;
    }
    if (registry().frame_open()) {
        registry().log().report({Code::invalid_call, "A frame began before the last one ended"});
        return false;
    }
    const std::optional<Duration> pause = backend().supervisor().step();
    if (pause && registry().options().idle_when_away) {
        backend().rest(*pause);
    }
    return !pause;
}

std::shared_ptr<core::Registry> DeviceBase::mark_frame_open() {
    registry().begin_frame();
    return registry().shared_from_this();
}

Status detail::end_frame(core::Registry& registry) {
    Status status = static_cast<core::Backend&>(registry.link()).present();
    registry.end_frame();
    return status;
}

void DeviceBase::maintain() {
    if (registry().check_top_level("maintain()")) {
        backend().supervisor().maintain();
    }
}

void DeviceBase::request_reset() {
    backend().supervisor().request_reset();
}

void DeviceBase::simulate_loss(Cause cause) {
    backend().supervisor().simulate(cause);
}

void DeviceBase::try_again() {
    backend().supervisor().try_again();
}

DeviceStatus DeviceBase::status() const {
    return backend().supervisor().status();
}

Status DeviceBase::problem() const {
    return backend().supervisor().problem();
}

} // namespace losable
