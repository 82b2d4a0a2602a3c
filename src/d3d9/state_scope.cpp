#include "d3d9/state_scope.hpp"

#include "d3d9/hresult.hpp"

#include <algorithm>

namespace losable::d3d9 {

StateScope::StateScope(const Runtime& runtime) : device_(runtime.device()), caps_(runtime.caps()) {
    IDirect3DDevice9& device = *device_.Get();
    if (runtime.recording) {
        status_ = Error(Code::dependency_failed, "It cannot be drawn while a state block records");
        return;
    }
    if (runtime.is_pure() || !read_state(device, caps_, *saved_)) {
        save_in_block();
        if (!status_) {
            return;
        }
    }
    std::ranges::copy(saved_->objects, held_.begin());

    DeviceState& defaults = *scratch_;
    set_defaults(defaults, caps_);
    defaults.objects[slot::targets] = saved_->objects[slot::targets];
    defaults.objects[slot::depth] = saved_->objects[slot::depth];
    defaults.software_vertex_processing = saved_->software_vertex_processing;
    if (IUnknown* target = saved_->objects[slot::targets]) {
        const Size size = size_of(*static_cast<IDirect3DSurface9*>(target));
        defaults.viewport = {0, 0, size.width, size.height, 0, 1};
        defaults.scissor = {0, 0, static_cast<LONG>(size.width), static_cast<LONG>(size.height)};
    }
    apply_state(device, caps_, defaults, block_ != nullptr ? nullptr : saved_.get());
    disable_lights();
    began_scene_ = SUCCEEDED(device.BeginScene()); // It fails inside a scene, which does as well.
}

void StateScope::save_in_block() {
    status_ = check("CreateStateBlock", device_->CreateStateBlock(D3DSBT_ALL, &block_));
    // A block leaves out the targets, which even a pure device will tell.
    for (UINT index = slot::targets; index <= slot::depth; ++index) {
        const bool exists = index == slot::depth || index < caps_.NumSimultaneousRTs;
        saved_->objects[index] = exists ? bound_object(*device_.Get(), index) : nullptr;
    }
}

/// A block cannot say which lights are on, and restores only those that existed when it was made.
void StateScope::disable_lights() {
    constexpr DWORD usual_lights = 8;
    for (DWORD index = 0; block_ != nullptr && index < usual_lights; ++index) {
        device_->LightEnable(index, FALSE);
    }
}

StateScope::~StateScope() {
    if (!status_) {
        return;
    }
    IDirect3DDevice9& device = *device_.Get();
    if (began_scene_) {
        device.EndScene();
    } else {
        device.BeginScene(); // In case the borrower ended the scene that it found.
    }
    if (saved_->objects[slot::declaration] == nullptr) {
        // Wine 10 keeps the projection of pretransformed vertices if no declaration comes between them
        // and the program's next ordinary ones.
        device.SetFVF(D3DFVF_XYZ);
    }
    if (block_ == nullptr) {
        const bool knows_current = read_state(device, caps_, *scratch_);
        apply_state(device, caps_, *saved_, knows_current ? scratch_.get() : nullptr);
        return;
    }
    for (UINT index = slot::targets; index <= slot::depth; ++index) {
        if (index == slot::depth || index < caps_.NumSimultaneousRTs) {
            bind_object(device, *saved_, index, saved_->objects[index]);
        }
    }
    disable_lights();
    block_->Apply();
}

} // namespace losable::d3d9
