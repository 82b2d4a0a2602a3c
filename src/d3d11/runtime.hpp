#pragma once

#include "d3d11/com.hpp"

#include <d3d11_4.h>

#include <atomic>
#include <optional>

namespace losable::d3d11 {

/// The current device, and whether it has been removed. The device's thread, except where a member says
/// otherwise.
class Runtime {
public:
    Runtime() = default;
    ~Runtime();
    Runtime(const Runtime&) = delete;
    Runtime& operator=(const Runtime&) = delete;

    /// Adds a reference.
    void attach(ID3D11Device& device);
    void detach();

    [[nodiscard]] ID3D11Device* device() const { return device_.Get(); }
    [[nodiscard]] ID3D11DeviceContext* context() const { return context_.Get(); }
    /// Null before Direct3D 11.1.
    [[nodiscard]] ID3D11DeviceContext1* context1() const { return context1_.Get(); }
    [[nodiscard]] ComPtr<IDXGIAdapter> adapter() const;

    /// Why the device is gone, or S_OK. `seen` is what some call returned, which counts as the reason if
    /// the device gives none. The first failure stands until the next device.
    [[nodiscard]] HRESULT removal(HRESULT seen = S_OK);

    /// Any thread.
    [[nodiscard]] D3D_FEATURE_LEVEL feature_level() const { return feature_level_; }
    [[nodiscard]] HANDLE removal_event() const { return removal_event_; }

private:
    ComPtr<ID3D11Device> device_;
    ComPtr<ID3D11DeviceContext> context_;
    ComPtr<ID3D11DeviceContext1> context1_;
    /// Set while the event is registered with it.
    ComPtr<ID3D11Device4> signaller_;
    DWORD cookie_ = 0;
    HRESULT removal_ = S_OK;
    std::atomic<D3D_FEATURE_LEVEL> feature_level_{};
    /// Windows sets it from a thread of its own, where none of our code runs.
    HANDLE removal_event_ = CreateEventW(nullptr, TRUE, FALSE, nullptr);
};

} // namespace losable::d3d11
