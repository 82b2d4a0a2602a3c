#include "d3d9/zoo.hpp"
#include "guest/host.hpp"

namespace guest_test {

TEST_CASE("A guest lets go before the host's Reset, and comes back after it") {
    for (const bool ex : {false, true}) {
        CAPTURE(ex);
        const Doctor doctor;
        Host host(doctor, shared_window(), ex);
        Guest guest(host.device.Get());
        const Belongings mine(guest);
        CHECK(mine.are_whole(host, guest));

        host.parameters.BackBufferWidth = 96;
        CHECK(host.reset(guest) == D3D_OK);
        CHECK(guest.last_recovery()->kind == (ex ? Recovery::soft_reset : Recovery::reset));
        CHECK(mine.are_whole(host, guest));

        doctor.injector().lose(ex ? Loss::hang : Loss::ordinary);
        doctor.injector().stay_lost_for(3);
        CHECK(host.frame(guest) == ex); // 9Ex is not asked on every frame.
        for (int attempt = 0; attempt < 5 && FAILED(host.reset(guest)); ++attempt) {
            CHECK(mine.live() == 0);
            CHECK(guest.status() == DeviceStatus::lost);
        }
        CHECK(guest.last_recovery()->kind == Recovery::reset);
        CHECK(mine.are_whole(host, guest));
        check_no_findings(doctor);
        check_no_complaints(guest);
    }
}

TEST_CASE("A guest has every kind and policy, through a loss, a new device and a detach") {
    const Doctor doctor;
    Host host(doctor, shared_window());
    Guest guest(host.device.Get());
    std::optional<test::Zoo> zoo;
    on_another_thread([&] { return &zoo.emplace(guest); });
    auto side = *SwapChain::create(guest, {.name = "side", .window = shared_window<1>()});
    const auto check_zoo = [&] {
        CHECK(host.frame(guest, [&](IDirect3DDevice9& device) {
            zoo->draw(device);
            CHECK(device.SetRenderTarget(0, side.back_buffer()) == D3D_OK);
            CHECK(side.present());
        }));
        CHECK(host.frame(guest, [&](IDirect3DDevice9&) { CHECK(zoo->faults() == ""); }));
    };
    check_zoo();

    doctor.injector().stay_lost_for(0);
    doctor.injector().lose();
    CHECK(host.reset(guest) == D3D_OK);
    check_zoo();
    CHECK(host.create(guest) == D3D_OK);
    check_zoo();
    CHECK(guest.detach());
    CHECK(host.references() == 1);
    check_no_findings(doctor);
    for (const Diagnostic& seen : guest.diagnostics()) {
        CHECK_MESSAGE(severity_of(seen.error.code) != losable::Severity::error, seen.error.message);
    }
}

TEST_CASE("The host sees its Reset's own result, and nothing comes back after a failure") {
    const Doctor doctor;
    const Host host(doctor, shared_window());
    Guest guest(host.device.Get());
    const Belongings mine(guest);
    for (const HRESULT code : {D3DERR_DEVICELOST, D3DERR_DEVICENOTRESET, D3DERR_INVALIDCALL,
                               D3DERR_OUTOFVIDEOMEMORY, D3DERR_DRIVERINTERNALERROR, D3DERR_DEVICEREMOVED,
                               D3DERR_DEVICEHUNG, D3DERR_NOTAVAILABLE, E_OUTOFMEMORY, E_FAIL}) {
        CAPTURE(code);
        CHECK(mine.are_whole(host, guest));
        doctor.injector().fail(CallKind::reset, code);
        CHECK(host.reset(guest) == code);
        CHECK_FALSE(guest.draw(host.device.Get()));
        CHECK(mine.live() == 0);
        CHECK(host.reset(guest) == D3D_OK);
    }
    CHECK(mine.are_whole(host, guest));
    check_no_findings(doctor);
}

TEST_CASE("A guest comes back when a refused Reset leaves the device in service") {
    const Doctor doctor;
    const Host host(doctor, shared_window());
    Guest guest(host.device.Get());
    const Belongings mine(guest);
    CHECK(mine.are_whole(host, guest));
    CHECK(guest.reset([](auto...) { return D3DERR_INVALIDCALL; }, host.device.Get(), nullptr) ==
          D3DERR_INVALIDCALL);
    CHECK(mine.live() == 0);
    CHECK(mine.are_whole(host, guest));
}

TEST_CASE("A guest that arrives after a failed Reset makes no illegal call") {
    const Doctor doctor;
    const Host host(doctor, shared_window());
    Guest earlier;
    doctor.injector().fail(CallKind::reset, D3DERR_INVALIDCALL);
    REQUIRE(host.reset(earlier) == D3DERR_INVALIDCALL);

    Guest guest(host.device.Get());
    const Belongings mine(guest);
    std::string heard;
    const auto hook = guest.hook("pair", [&] { heard += "lost "; }, [&] { heard += "reset "; });
    CHECK(host.reset(guest) == D3D_OK);
    CHECK(heard == "lost ");
    CHECK(mine.are_whole(host, guest));
    CHECK(heard == "lost reset ");
    check_no_findings(doctor);
}

TEST_CASE("A hook inside a hook only calls the original") {
    const Doctor doctor;
    Host host(doctor, shared_window());
    Guest guest(host.device.Get());
    const Belongings mine(guest);
    CHECK(mine.are_whole(host, guest));
    const auto nested = [&](auto...) {
        CHECK_FALSE(guest.draw(host.device.Get()));
        CHECK(on_another_thread([&] { return !guest.draw(host.device.Get()); }));
        return host.reset(guest);
    };
    CHECK(guest.reset(nested, host.device.Get(), &host.parameters) == D3D_OK);
    CHECK(guest.last_recovery()->number == 1);
    CHECK(mine.are_whole(host, guest));
    check_no_complaints(guest);
}

TEST_CASE("A host may draw on one thread and reset on another") {
    const Doctor doctor;
    const Host host(doctor, shared_window(), false, D3DCREATE_MULTITHREADED);
    Guest guest(host.device.Get());
    const Belongings mine(guest);
    for (int round = 0; round < 3; ++round) {
        CHECK(on_another_thread([&] { return mine.are_whole(host, guest); }));
        CHECK(host.reset(guest) == D3D_OK);
    }
    check_no_findings(doctor);
    check_no_complaints(guest);
}

TEST_CASE("A guest survives a loss at any call of its own") {
    const Doctor doctor;
    const Host host(doctor, shared_window());
    Guest guest(host.device.Get());
    const Belongings mine(guest);
    doctor.injector().stay_lost_for(0);
    CHECK(mine.are_whole(host, guest));
    const std::uint64_t start = doctor.injector().calls();
    REQUIRE(host.reset(guest) == D3D_OK);
    host.frame(guest);
    const std::uint64_t span = doctor.injector().calls() - start;
    // Most of the calls only read state, so the step grows.
    for (std::uint64_t offset = 1; offset < span; offset += 1 + offset / 3) {
        CAPTURE(offset);
        doctor.injector().lose_at_call(doctor.injector().calls() + offset);
        for (int round = 0; round < 2; ++round) {
            if (SUCCEEDED(host.reset(guest))) {
                host.frame(guest);
            }
        }
        REQUIRE(host.reset(guest) == D3D_OK);
        CHECK(mine.are_whole(host, guest));
    }
    check_no_findings(doctor);
}

} // namespace guest_test
