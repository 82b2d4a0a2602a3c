#pragma once

#include "d3d9/com.hpp"
#include "support/direct3d.hpp"
#include "support/picture.hpp"
#include "support/window.hpp"

#include <doctest/doctest.h>
#include <losable/d3d9.hpp>

#include <string>
#include <vector>

namespace test {

using namespace losable::d3d9;

/// The value of a call that must succeed.
template <class T>
T must(Result<T> result) {
    REQUIRE_MESSAGE(static_cast<bool>(result), (result ? "" : result.error().message));
    return std::move(*result);
}
void must(const Status& status);

[[nodiscard]] bool contains(const std::string& text, std::string_view part);

/// The message of a call that must fail with `code`.
template <class Outcome>
std::string refusal(const Outcome& outcome, Code code) {
    REQUIRE_FALSE(static_cast<bool>(outcome));
    CHECK_MESSAGE(outcome.error().code == code, outcome.error().message);
    return outcome.error().message;
}

/// A window and a device on the real runtime, with everything that the device has said.
struct Rig {
    explicit Rig(Api api, Presentation presentation = {});
    /// Fills in the window and the listeners.
    explicit Rig(DeviceOptions options);

    /// Runs frames until one is drawn. False if none is within a few seconds.
    bool frame(const std::function<void(IDirect3DDevice9&)>& draw = {});
    [[nodiscard]] support::Picture picture(const std::function<void(IDirect3DDevice9&)>& draw);

    /// Takes a full-screen plain device through Alt+Tab and back, for real.
    void lose_for_real(const std::function<void()>& while_lost = {});
    void recover_from(Cause cause);

    /// The messages of the diagnostics with that code, one a line.
    [[nodiscard]] std::string said(Code code) const;
    /// Every diagnostic that is not a note.
    [[nodiscard]] std::string complaints() const;

    support::Window window;
    std::vector<Diagnostic> diagnostics;
    std::vector<RecoveryReport> reports;
    Device device;
};

/// Covers `area` of the target with the bound texture, modulated by `colour`.
void draw_quad(IDirect3DDevice9& device, RECT area, D3DCOLOR colour = 0xFFFFFFFF);

/// One colour in an A8R8G8B8 texture.
[[nodiscard]] Texture solid_texture(losable::d3d9::Context& device, const char* name, std::uint32_t colour);

/// A plain device that the library knows nothing of, and the parameters that made it.
struct RawDevice {
    explicit RawDevice(HWND window, DWORD behavior = D3DCREATE_HARDWARE_VERTEXPROCESSING);
    [[nodiscard]] HRESULT reset() const;

    D3DPRESENT_PARAMETERS parameters{};
    ComPtr<IDirect3DDevice9> device;
};

} // namespace test
