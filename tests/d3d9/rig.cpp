#include "d3d9/rig.hpp"

#include <array>

namespace test {
namespace {

Device make_device(Rig& rig, DeviceOptions options) {
    if (!options.make_direct3d && options.api != Api::automatic) {
        options.make_direct3d = [api = options.api] { return shared_direct3d(api == Api::ex); };
    }
    options.window = rig.window.handle();
    options.presentation.interval = D3DPRESENT_INTERVAL_IMMEDIATE;
    options.recovery.max_short_lives = 1000;
    options.recovery.short_life = {};
    options.recovery.on_diagnostic = [&rig](const Diagnostic& diagnostic) {
        rig.diagnostics.push_back(diagnostic);
    };
    options.recovery.on_recovery = [&rig](const RecoveryReport& report) { rig.reports.push_back(report); };
    return must(Device::create(std::move(options)));
}

} // namespace

void must(const Status& status) {
    REQUIRE_MESSAGE(static_cast<bool>(status), (status ? "" : status.error().message));
}

bool contains(const std::string& text, std::string_view part) {
    return text.find(part) != std::string::npos;
}

Rig::Rig(Api api, Presentation presentation) : Rig(DeviceOptions{.api = api, .presentation = presentation}) {}

Rig::Rig(DeviceOptions options) : device(make_device(*this, std::move(options))) {}

bool Rig::frame(const std::function<void(IDirect3DDevice9&)>& draw) {
    for (int attempt = 0; attempt < 200; ++attempt) {
        support::pump_messages();
        if (const Frame open = device.begin_frame()) {
            if (draw) {
                draw(*open);
            }
            return true;
        }
    }
    return false;
}

support::Picture Rig::picture(const std::function<void(IDirect3DDevice9&)>& draw) {
    support::Picture taken;
    REQUIRE(frame([&](IDirect3DDevice9& raw) {
        raw.Clear(0, nullptr, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER, 0xFF202020, 1, 0);
        draw(raw);
        taken = support::read_picture(raw);
    }));
    REQUIRE_FALSE(taken.pixels.empty());
    return taken;
}

void Rig::lose_for_real(const std::function<void()>& while_lost) {
    REQUIRE(frame());
    const std::size_t recoveries = reports.size();
    window.lose_focus();
    REQUIRE(device.get()->TestCooperativeLevel() == D3DERR_DEVICELOST);
    REQUIRE_FALSE(device.begin_frame());
    CHECK(device.status() == DeviceStatus::lost);
    if (while_lost) {
        while_lost();
    }
    window.regain_focus();
    REQUIRE(frame());
    REQUIRE(reports.size() == recoveries + 1);
    CHECK(reports.back().cause == Cause::lost);
}

void Rig::recover_from(Cause cause) {
    const std::size_t recoveries = reports.size();
    device.simulate_loss(cause);
    REQUIRE(frame());
    REQUIRE(reports.size() == recoveries + 1);
}

std::string Rig::said(Code code) const {
    std::string text;
    for (const Diagnostic& diagnostic : diagnostics) {
        text += diagnostic.error.code == code ? diagnostic.error.message + "\n" : "";
    }
    return text;
}

std::string Rig::complaints() const {
    std::string text;
    for (const Diagnostic& diagnostic : diagnostics) {
        text +=
            severity_of(diagnostic.error.code) != losable::Severity::note ? to_string(diagnostic) + "\n" : "";
    }
    return text;
}

void draw_quad(IDirect3DDevice9& device, RECT area, D3DCOLOR colour) {
    struct Corner {
        float x, y, z, rhw;
        D3DCOLOR colour;
        float u, v;
    };
    const auto corner = [&](LONG x, LONG y, float u, float v) {
        return Corner{static_cast<float>(x) - 0.5F, static_cast<float>(y) - 0.5F, 0.5F, 1, colour, u, v};
    };
    const std::array corners{corner(area.left, area.top, 0, 0), corner(area.right, area.top, 1, 0),
                             corner(area.left, area.bottom, 0, 1), corner(area.right, area.bottom, 1, 1)};
    device.SetFVF(D3DFVF_XYZRHW | D3DFVF_DIFFUSE | D3DFVF_TEX1);
    device.DrawPrimitiveUP(D3DPT_TRIANGLESTRIP, 2, corners.data(), sizeof(Corner));
}

Texture solid_texture(Context& device, const char* name, std::uint32_t colour) {
    return must(Texture::create(device, {.name = name, .size = {4, 4}}, std::vector(16, colour)));
}

RawDevice::RawDevice(HWND window, DWORD behavior) {
    parameters.Windowed = TRUE;
    parameters.SwapEffect = D3DSWAPEFFECT_DISCARD;
    parameters.hDeviceWindow = window;
    ComPtr<IDirect3D9> direct3d;
    direct3d.Attach(shared_direct3d(false));
    D3DPRESENT_PARAMETERS written = parameters;
    REQUIRE(SUCCEEDED(
        direct3d->CreateDevice(D3DADAPTER_DEFAULT, D3DDEVTYPE_HAL, window, behavior, &written, &device)));
}

HRESULT RawDevice::reset() const {
    D3DPRESENT_PARAMETERS written = parameters;
    return device->Reset(&written);
}

} // namespace test
