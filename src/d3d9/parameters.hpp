#pragma once

#include "d3d9/com.hpp"

#include <optional>
#include <string>

namespace losable::d3d9 {

/// The adapter that presentation parameters are meant for.
struct Adapter {
    IDirect3D9* direct3d = nullptr;
    UINT ordinal = D3DADAPTER_DEFAULT;
    D3DDEVTYPE type = D3DDEVTYPE_HAL;
    bool is_ex = false;
};

/// Why CreateDevice or Reset would refuse these parameters, as a phrase that names the field.
/// It asks the adapter and never the device, so it is legal after a failed Reset.
[[nodiscard]] std::optional<std::string> find_bad_parameter(const Adapter& adapter,
                                                            const D3DPRESENT_PARAMETERS& parameters);

} // namespace losable::d3d9
