#pragma once

#include "d3d11/description.hpp"

#include <losable/result.hpp>

namespace losable::d3d11 {

/// Refuses what no Direct3D 11 device could make, in words. It calls no Direct3D, so any thread may.
Status check_description(const Description& description);

/// Says why `device` answered `result` when asked for such an object.
[[nodiscard]] Error explain_refusal(ID3D11Device& device, const Description& description, HRESULT result);

} // namespace losable::d3d11
