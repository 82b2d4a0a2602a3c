#include "proxy/com/direct3d.hpp"

#include "proxy/com/device.hpp"

namespace losable::proxy {

IDirect3D9* Direct3D::wrap(IDirect3D9* real, std::shared_ptr<const Parts> parts) {
    const auto wrapper = std::make_shared<Direct3D>(real, std::move(parts));
    wrapper->weak_self_ = wrapper->self_ = wrapper;
    return wrapper.get();
}

Direct3D::Direct3D(IDirect3D9* real, std::shared_ptr<const Parts> parts)
    : real_(static_cast<IDirect3D9Ex*>(real)), parts_(std::move(parts)) {}

IDirect3D9* Direct3D::take() {
    const Lock lock(parts_->mutex);
    if (references_++ == 0) {
        self_ = weak_self_.lock();
    }
    return this;
}

HRESULT Direct3D::QueryInterface(REFIID id, void** out) noexcept {
    const HRESULT result = real_->QueryInterface(id, out);
    if (SUCCEEDED(result) && is_wrapped_interface(id)) {
        *out = take();
    }
    return result;
}

ULONG Direct3D::AddRef() noexcept {
    take();
    return real_->AddRef();
}

ULONG Direct3D::Release() noexcept {
    const ULONG count = real_->Release();
    std::shared_ptr<Direct3D> last;
    const Lock lock(parts_->mutex);
    if (references_ == 1) {
        last = std::move(self_);
    }
    references_ -= references_ != 0 ? 1 : 0;
    return count;
}

template <class Api, class Create>
HRESULT Direct3D::create_device(const Call& call, Api** out, Create create) {
    if (const auto answer = parts_->interceptor.answer_create_device(call)) {
        clear_results(out);
        return *answer;
    }
    const HRESULT result = create();
    if (SUCCEEDED(result)) {
        *out = Device::wrap(weak_self_.lock(), *out, call);
    }
    return result;
}

HRESULT Direct3D::CreateDevice(UINT adapter, D3DDEVTYPE type, HWND window, DWORD flags,
                               D3DPRESENT_PARAMETERS* parameters, IDirect3DDevice9** out) noexcept {
    return create_device({__func__, CallKind::create_device, LOSABLE_CALLER}, out,
                         [&] { return real_->CreateDevice(adapter, type, window, flags, parameters, out); });
}

HRESULT Direct3D::CreateDeviceEx(UINT adapter, D3DDEVTYPE type, HWND window, DWORD flags,
                                 D3DPRESENT_PARAMETERS* parameters, D3DDISPLAYMODEEX* mode,
                                 IDirect3DDevice9Ex** out) noexcept {
    return create_device({__func__, CallKind::create_device, LOSABLE_CALLER}, out, [&] {
        return real_->CreateDeviceEx(adapter, type, window, flags, parameters, mode, out);
    });
}

} // namespace losable::proxy
