#include "proxy/com/object.hpp"

#include "proxy/com/device.hpp"

#include <algorithm>
#include <array>

namespace losable::proxy {

Object::Object(Device& device, IUnknown* face, IUnknown* real, const Origin& origin)
    : Origin(origin), real_(real), device_(&device), face_(face) {
    if (role != Role::device) {
        guards_ = static_cast<Object&>(device).guards_;
        turns_ = device.turns();
    }
}

bool Object::in_video_memory() const {
    return role != Role::device && d3d9::has_contents(description.kind) &&
           description.pool == D3DPOOL_DEFAULT;
}

bool Object::blocks_reset() const {
    return references != 0 && role != Role::implicit && role != Role::device &&
           d3d9::blocks_reset(description);
}

void Object::count_reference(const Call& call) {
    const Parts& parts = device_->parts();
    Lock lock(parts.mutex);
    if (++root().references == 1 && role != Role::device) {
        ++device_->held_children;
    }
    parts.observer.taken(*this, call, lock);
}

IUnknown* Object::take(const Call& call) {
    count_reference(call);
    if (in_custody()) {
        real_->Release();
    }
    return face_;
}

/// As the runtime counts: a device has one more for each child that the program holds.
ULONG Object::own_count() {
    return root().references + (role == Role::device ? device_->held_children : 0);
}

ULONG Object::add_reference(const Call& call) {
    const Turn turn(turns_);
    const ULONG count = in_custody() ? own_count() + 1 : real_->AddRef();
    count_reference(call);
    return count;
}

std::optional<HRESULT> Object::admit(const Call& call) {
    const Parts& parts = device_->parts();
    parts.observer.calling(*device_, call);
    if (!in_custody()) {
        return parts.interceptor.answer(*device_, call);
    }
    const Turn turn(turns_);
    const std::optional<HRESULT> answer = device_->custodian()->answer(call);
    return answer || call.object->real_ != nullptr ? answer : D3DERR_INVALIDCALL;
}

HRESULT Object::query_interface(const Call& call, REFIID id, void** out) {
    const Turn turn(turns_);
    const bool is_hidden =
        !device_->is_ex() && (id == IID_IDirect3DDevice9Ex || id == IID_IDirect3DSwapChain9Ex);
    if (in_custody() && (is_hidden || real_ == nullptr)) {
        clear_results(out);
        return E_NOINTERFACE;
    }
    const HRESULT result = real_->QueryInterface(id, out);
    if (SUCCEEDED(result) && is_wrapped_interface(id)) {
        *out = take(call);
    }
    return result;
}

ULONG Object::release_in_custody(const void* caller) {
    Device& device = *device_;
    ULONG count = 0;
    {
        const Turn turn(turns_);
        Object& owner = root();
        if (owner.references == 0) {
            return 0; // Some programs release until they hear this.
        }
        Lock lock(device.parts().mutex);
        device.parts().observer.released(*this, caller);
        --owner.references;
        count = own_count();
        if (owner.references == 0 && role != Role::device) {
            owner.on_unreferenced();
            lock.unlock();
            device.custodian()->unreferenced(owner); // Its private data may hold the device.
            --device.held_children;
        }
        if (device.own_count() != 0) {
            return count;
        }
    }
    device.destroy();
    return count;
}

ULONG Object::release(const void* caller) {
    if (in_custody()) {
        return release_in_custody(caller);
    }
    // Once the count is 0, another thread may free this wrapper.
    IUnknown* const real = real_;
    Device& device = *device_;
    const bool is_device = role == Role::device;
    bool may_end_device = false;
    {
        const Lock lock(device.parts().mutex);
        if (Object& owner = root(); owner.references != 0) {
            device.parts().observer.released(*this, caller);
            if (--owner.references == 0) {
                owner.on_unreferenced();
                device.held_children -= is_device ? 0 : 1;
                may_end_device = !is_device && device.references == 0;
            }
        }
    }
    if (!may_end_device) {
        const ULONG count = real->Release();
        if (is_device && count == 0) {
            device.destroy();
        }
        return count;
    }
    // Children hold the device. Only a reference of our own can tell when the last one lets it go.
    device.real()->AddRef();
    const ULONG count = real->Release();
    if (device.real()->Release() == 0) {
        device.destroy();
    }
    return count;
}

HRESULT Object::hand_out_device(const Call& call, HRESULT result, IDirect3DDevice9** out) {
    if (SUCCEEDED(result)) {
        *out = static_cast<IDirect3DDevice9*>(device_->take(call));
    }
    return result;
}

HRESULT Object::hand_out_container(const Call& call, HRESULT result, REFIID id, void** out) {
    if (SUCCEEDED(result) && is_wrapped_interface(id)) {
        const bool is_device = parent == nullptr || *out == device_->real_object();
        *out = (is_device ? device_ : parent)->take(call);
    }
    return result;
}

void Object::note_private_data(REFGUID id, const void* data, DWORD size, DWORD flags) {
    static constexpr GUID debug_name = {
        0x429B8C22, 0x9188, 0x4B0C, {0x87, 0x42, 0xAC, 0xB0, 0xBF, 0x85, 0xC2, 0x00}};
    constexpr DWORD longest_name = 200;
    if (in_custody()) {
        std::erase_if(private_data, [&id](const auto& known) { return known.first == id; });
        private_data.emplace_back(id, flags);
    }
    if (id == debug_name && flags == 0 && data != nullptr) {
        const auto* text = static_cast<const char*>(data);
        const Lock lock(device_->parts().mutex);
        root().name.assign(text, std::find(text, text + std::min(size, longest_name), '\0'));
    }
}

bool is_wrapped_interface(REFIID id) {
    static constexpr auto wrapped = std::to_array<const IID*>({&IID_IUnknown,
                                                               &IID_IDirect3D9,
                                                               &IID_IDirect3D9Ex,
                                                               &IID_IDirect3DDevice9,
                                                               &IID_IDirect3DDevice9Ex,
                                                               &IID_IDirect3DSwapChain9,
                                                               &IID_IDirect3DSwapChain9Ex,
                                                               &IID_IDirect3DResource9,
                                                               &IID_IDirect3DBaseTexture9,
                                                               &IID_IDirect3DTexture9,
                                                               &IID_IDirect3DCubeTexture9,
                                                               &IID_IDirect3DVolumeTexture9,
                                                               &IID_IDirect3DSurface9,
                                                               &IID_IDirect3DVolume9,
                                                               &IID_IDirect3DVertexBuffer9,
                                                               &IID_IDirect3DIndexBuffer9,
                                                               &IID_IDirect3DVertexDeclaration9,
                                                               &IID_IDirect3DVertexShader9,
                                                               &IID_IDirect3DPixelShader9,
                                                               &IID_IDirect3DStateBlock9,
                                                               &IID_IDirect3DQuery9});
    return std::ranges::any_of(wrapped, [&id](const IID* known) { return *known == id; });
}

} // namespace losable::proxy
