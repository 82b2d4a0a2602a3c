#pragma once

#include "core/content_resource.hpp"
#include "d3d11/backend.hpp"
#include "d3d11/description.hpp"

namespace losable::d3d11 {

/// Makes an object of any kind with contents, and hands over its reference.
using AnyLoader = Callback<ID3D11Device&, ComPtr<ID3D11Resource>&>;

/// Everything needed to make a texture or buffer, the first time and every later time.
struct Recipe {
    /// Here `levels` may be 0, for the full chain, and the width and height come from `size`.
    Description description;
    Extent size{};
    /// The program asked for a render target or a depth buffer, whatever flags that implied.
    bool drawn_by_slice = false;
};

/// The fields that every public description has.
template <class Desc>
[[nodiscard]] Recipe recipe_of(Kind kind, const Desc& desc, Extent size) {
    return {{.kind = kind,
             .usage = desc.usage,
             .bind = desc.bind,
             .cpu_access = desc.cpu_access,
             .misc = desc.misc},
            size};
}

/// Checks the recipe and the contents, then enrols the resource. A null `chain` is the device's own.
Result<ResourceHandle> create_stored(Device& device, Label label, Recipe recipe, Contents contents,
                                     const SwapChain* chain = nullptr);
Result<ResourceHandle> load_stored(Device& device, const Label& label, Kind kind, AnyLoader loader);

/// Why a texture or buffer can have no view with this bind flag, as far as is known. Any thread.
[[nodiscard]] std::optional<std::string> find_bad_view(const Resource& stored, UINT bind, bool described);

template <class Public, class Interface>
Result<Public> load_as(Device& device, const Label& label, Kind kind, Loader<Interface> loader) {
    if (!loader) {
        return Error(Code::invalid_argument, "There is no loader");
    }
    const auto load = [typed = std::move(loader)](ID3D11Device& raw, ComPtr<ID3D11Resource>& object) {
        return typed(raw, receive<Interface>(object));
    };
    return core::as_public<Public>(load_stored(device, label, kind, load));
}

} // namespace losable::d3d11
