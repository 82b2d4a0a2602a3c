#pragma once

#include "d3d11/com.hpp"
#include "injector.hpp"
#include "support/picture_d3d11.hpp"
#include "support/window.hpp"

#include <losable/d3d11.hpp>

#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <bit>
#include <optional>
#include <string>
#include <vector>

namespace d3d11_test {

using namespace losable::d3d11;
using namespace std::chrono_literals;
using losable::Duration;
using Data = std::vector<std::byte>;

inline constexpr UINT drawn_and_read = D3D11_BIND_RENDER_TARGET | D3D11_BIND_SHADER_RESOURCE;

/// These reach doctest only after a failure, since with mingw its thread_local objects crash other threads.
void must(const Status& status);
template <class T>
T must(Result<T> result) {
    must(result.status());
    return *std::move(result);
}

/// The message of a failure; empty for a success.
template <class Outcome>
std::string complaint(const Outcome& outcome) {
    return outcome ? std::string() : outcome.error().message;
}
[[nodiscard]] bool mentions(std::string_view text, std::string_view part);

/// Bytes that differ from place to place and from seed to seed.
[[nodiscard]] Data pattern(std::uint64_t size, unsigned seed);
/// Everything in a texture or buffer, packed, as Direct3D itself reads it. `layout` may name only its top
/// levels.
[[nodiscard]] Data read_raw(Device& device, ID3D11Resource* object, const losable::Layout& layout);
template <class Stored>
[[nodiscard]] Data read_raw(Device& device, const Stored& stored) {
    ID3D11Resource* const object = stored.get();
    return read_raw(device, object, stored.layout());
}
[[nodiscard]] bool belongs_to(const Device& device, ID3D11DeviceChild* object);
void clear(ID3D11DeviceContext& context, ID3D11RenderTargetView* target, std::uint32_t argb);
void clear_bound(ID3D11DeviceContext& context, std::uint32_t argb);
/// Compiled once for each source.
[[nodiscard]] const Data& shader(const char* source, const char* profile);

/// The injector, a clock that the test moves, and a record of what the library said. It checks at the end
/// that no device is still referenced, and that the test took every warning and error.
struct Rig {
    Rig();
    ~Rig();
    Rig(const Rig&) = delete;
    Rig& operator=(const Rig&) = delete;

    [[nodiscard]] losable::RecoveryOptions recovery();
    /// With a window and a swap chain, unless `windowed` is off.
    Device& open(DeviceOptions options = {}, bool windowed = true);
    /// Runs empty frames, 100 ms apart, until one can be drawn.
    void settle();
    /// Removes the device and recovers, checking that the device is new and the old one unreferenced.
    void survive_removal();
    /// Removes the diagnostics with this code from the record, and gives their messages.
    std::string take(Code code);
    [[nodiscard]] support::Picture picture();

    /// 64x48 and 40x30 at the start of each test.
    const support::Window& window;
    const support::Window& side;
    Duration now{};
    std::vector<Diagnostic> heard;
    std::optional<Device> device;
};

} // namespace d3d11_test
