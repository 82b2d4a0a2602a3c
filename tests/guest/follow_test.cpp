#include "guest/host.hpp"

namespace guest_test {
namespace {

/// Each reading is a tenth of a second later.
losable::RecoveryOptions hurried() {
    return {.clock = [now = losable::Duration()]() mutable { return now += std::chrono::milliseconds(100); }};
}

bool draws_within(int frames, const Host& host, Guest& guest) {
    return frames > 0 && (host.frame(guest) || draws_within(frames - 1, host, guest));
}

} // namespace

TEST_CASE("A guest lets go of a device that is being replaced, and follows to the new one") {
    for (const bool ex : {false, true}) {
        CAPTURE(ex);
        const Doctor doctor;
        const support::Window window;
        Host host(doctor, window.handle(), ex);
        Guest guest(host.device.Get());
        const Belongings mine(guest);
        mine.check(host, guest);

        doctor.injector().lose(Loss::removal);
        host.frame(guest);
        doctor.injector().fail(CallKind::create_device, D3DERR_NOTAVAILABLE);
        CHECK(host.create(guest) == D3DERR_NOTAVAILABLE);
        CHECK(doctor.alive().empty());
        CHECK(guest.status() == DeviceStatus::no_device);

        host.parameters.BackBufferWidth = 32;
        CHECK(host.create(guest) == D3D_OK);
        mine.check(host, guest);
        CHECK(guest.last_recovery()->kind == Recovery::new_device);
        check_no_findings(doctor);
        check_no_diagnostics(guest);
    }
}

TEST_CASE("An integrated library's calls nest, through a failure, a deepening recovery and a detach") {
    const Doctor doctor;
    const support::Window window;
    Host host(doctor, window.handle());
    Guest guest;
    std::string heard;
    bool works = true;
    const auto create = [&](IDirect3DDevice9* device) { heard += device == host.device.Get() ? "(" : "?"; };
    const auto on_reset = [&] {
        heard += "[";
        return std::exchange(works, true);
    };
    const auto library = guest.integrate("library", {.create = create,
                                                     .on_reset = on_reset,
                                                     .on_lost = [&] { heard += "]"; },
                                                     .destroy = [&] { heard += ")"; }});
    CHECK(heard.empty());
    host.frame(guest);
    CHECK(heard == "([");

    works = false;
    CHECK(host.reset(guest) == D3D_OK);
    CHECK(heard == "([][]");
    host.frame(guest, [&](IDirect3DDevice9&) { CHECK(guest.restore_all()); });
    CHECK(heard == "([][][");

    doctor.injector().lose(Loss::removal);
    CHECK(FAILED(host.reset(guest)));
    CHECK(host.create(guest) == D3D_OK);
    host.frame(guest);
    CHECK(guest.detach());
    CHECK(heard == "([][][])([])");
}

TEST_CASE("A guest follows a host that replaces its window too") {
    const Doctor doctor;
    std::optional<support::Window> first(std::in_place);
    const support::Window second;
    Host host(doctor, first->handle());
    Guest guest(host.device.Get());
    const Belongings mine(guest);
    mine.check(host, guest);
    first.reset();
    host.window = second.handle();
    REQUIRE(host.create(guest) == D3D_OK);
    mine.check(host, guest);
}

TEST_CASE("A guest follows without a CreateDevice hook, once its device has fallen silent") {
    const Doctor doctor;
    const support::Window window;
    const Host old(doctor, window.handle());
    Guest guest(old.device.Get(), hurried());
    const Belongings mine(guest);
    mine.check(old, guest);

    const Host fresh(doctor, window.handle());
    for (int frame = 0; frame < 10; ++frame) {
        CHECK_FALSE(draws_within(2, fresh, guest));
        CHECK(old.frame(guest));
    }
    CHECK(draws_within(10, fresh, guest));
    mine.check(fresh, guest);
    CHECK(old.references() == 1);
}

TEST_CASE("A host's other devices are left alone") {
    const Doctor doctor;
    const support::Window window;
    const support::Window other_window;
    const Host host(doctor, window.handle());
    Host other(doctor, other_window.handle());
    Guest guest(host.device.Get(), hurried());
    const Belongings mine(guest);
    CHECK_FALSE(draws_within(20, other, guest));
    mine.check(host, guest);

    CHECK(other.reset(guest) == D3D_OK);
    CHECK(other.create(guest) == D3D_OK);
    CHECK_FALSE(draws_within(20, other, guest));
    CHECK(other.references() == 1);
    CHECK(mine.live() == 3);
    CHECK_FALSE(guest.last_recovery());
}

TEST_CASE("A second device on the same window does not take the guest away") {
    const Doctor doctor;
    const support::Window window;
    const Host host(doctor, window.handle());
    Guest guest;
    const Belongings mine(guest);
    mine.check(host, guest);
    Host second(doctor, window.handle());
    REQUIRE(second.create(guest) == D3D_OK);
    CHECK_FALSE(second.frame(guest));
    mine.check(host, guest);
}

TEST_CASE("A device made on another thread while the host draws on costs the guest nothing") {
    const Doctor doctor;
    const support::Window window;
    Host host(doctor, window.handle());
    Guest guest;
    const Belongings mine(guest);
    mine.check(host, guest);
    IDirect3DDevice9* none = nullptr;
    const auto create = [&] {
        CHECK(guest.create_device([](auto...) { return E_FAIL; }, host.direct3d.Get(), 0, D3DDEVTYPE_HAL,
                                  window.handle(), 0, &host.parameters, &none) == E_FAIL);
    };
    beside(create, [&] { (void)guest.draw(host.device.Get()); });
    CHECK(mine.live() == 3);
    CHECK_FALSE(guest.last_recovery());

    on_another_thread(create); // The host has stopped, so this may be its new device.
    CHECK(host.references() == 1);
}

} // namespace guest_test
