#pragma once

#include "core/content_resource.hpp"
#include "d3d9/backend.hpp"

namespace losable::d3d9 {

/// Makes an object of any kind with contents, and hands over its reference.
using AnyLoader = Callback<IDirect3DDevice9&, ComPtr<IDirect3DResource9>&>;

/// Everything needed to make a texture, surface or buffer, the first time and every later time.
struct Recipe {
    /// Here `levels` may be 0, for the full chain, and an image's width and height come from `size`.
    Description description;
    Extent size{};
    D3DTEXTUREFILTERTYPE mip_filter = D3DTEXF_LINEAR;
};

/// Checks the recipe and the contents, then enrols the resource.
Result<ResourceHandle> create_stored(Context& device, const Label& label, Recipe recipe, Contents contents);
Result<ResourceHandle> load_stored(Context& device, const Label& label, Kind kind, AnyLoader loader);

template <class Public, class Interface>
Result<Public> load_as(Context& device, const Label& label, Kind kind, Loader<Interface> loader) {
    if (!loader) {
        return Error(Code::invalid_argument, "There is no loader");
    }
    const auto load = [typed = std::move(loader)](IDirect3DDevice9& raw, ComPtr<IDirect3DResource9>& object) {
        Interface* made = nullptr;
        Status status = typed(raw, &made);
        object.Attach(made);
        return status;
    };
    return core::as_public<Public>(load_stored(device, label, kind, load));
}

} // namespace losable::d3d9
