#include "proxy/doctor.hpp"

#include "proxy/watch/watcher.hpp"

namespace losable::proxy {

struct Doctor::Core {
    Core(const report::Settings& settings, Plan plan, report::Process start, Save save)
        : watcher(mutex, settings, std::move(start), std::move(save)),
          injector(mutex, settings, std::move(plan), std::bind_front(&Watcher::injected, &watcher)) {}

    Mutex mutex;
    Watcher watcher;
    Injector injector;
    const Parts parts{mutex, watcher, injector};
};

Doctor::Doctor()
    : core_(std::make_shared<Core>(report::Settings{.mode = report::Mode::test, .pictures = false},
                                   Plan(report::Settings{}), report::Process{}, Save())) {}

Doctor::Doctor(const report::Settings& settings, report::Process start, Save save)
    : core_(std::make_shared<Core>(settings, Plan(settings), std::move(start), std::move(save))) {}

IDirect3D9* Doctor::wrap_direct3d(IDirect3D9* real) const {
    return real != nullptr ? Direct3D::wrap(real, {core_, &core_->parts}) : nullptr;
}

Injector& Doctor::injector() const {
    return core_->injector;
}

Watcher& Doctor::watcher() const {
    return core_->watcher;
}

report::Process Doctor::report() const {
    report::Process process = core_->watcher.report();
    process.totals.calls = core_->injector.calls();
    return process;
}

std::vector<report::Object> Doctor::alive() const {
    return core_->watcher.alive();
}

bool Doctor::finish() const {
    const Lock lock(core_->mutex, std::try_to_lock);
    if (lock) {
        core_->watcher.finish(core_->injector.calls());
    }
    return lock.owns_lock();
}

} // namespace losable::proxy
