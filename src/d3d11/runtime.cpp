#include "d3d11/runtime.hpp"

#include "d3d11/hresult.hpp"

namespace losable::d3d11 {

Runtime::~Runtime() {
    detach();
    CloseHandle(removal_event_);
}

void Runtime::attach(ID3D11Device& device) {
    detach();
    device_ = &device;
    device.GetImmediateContext(&context_);
    context1_ = query_interface<ID3D11DeviceContext1>(context());
    feature_level_ = device.GetFeatureLevel();
    removal_ = S_OK;
    ResetEvent(removal_event_);
    signaller_ = query_interface<ID3D11Device4>(&device);
    if (signaller_ != nullptr && FAILED(signaller_->RegisterDeviceRemovedEvent(removal_event_, &cookie_))) {
        signaller_.Reset();
    }
}

void Runtime::detach() {
    // Someone else may keep the old device alive, and its removal must not pass for the next one's.
    if (signaller_ != nullptr) {
        signaller_->UnregisterDeviceRemoved(cookie_);
    }
    signaller_.Reset();
    context1_.Reset();
    context_.Reset();
    device_.Reset();
    SetEvent(removal_event_);
}

ComPtr<IDXGIAdapter> Runtime::adapter() const {
    ComPtr<IDXGIAdapter> adapter;
    if (const auto dxgi = query_interface<IDXGIDevice>(device())) {
        dxgi->GetAdapter(&adapter);
    }
    return adapter;
}

HRESULT Runtime::removal(HRESULT seen) {
    if (device_ == nullptr) {
        return DXGI_ERROR_DEVICE_REMOVED;
    }
    if (FAILED(removal_)) {
        return removal_;
    }
    if (signaller_ != nullptr && WaitForSingleObject(removal_event_, 0) == WAIT_OBJECT_0) {
        seen = DXGI_ERROR_DEVICE_REMOVED;
    }
    removal_ = device_->GetDeviceRemovedReason();
    if (SUCCEEDED(removal_) && means_removal(seen)) {
        removal_ = seen;
    }
    if (FAILED(removal_)) {
        SetEvent(removal_event_);
    }
    return removal_;
}

} // namespace losable::d3d11
