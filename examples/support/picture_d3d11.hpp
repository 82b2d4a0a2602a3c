#pragma once

#include "support/picture.hpp"

#include <d3d11.h>

namespace support {

/// Reads the top level of a B8G8R8A8 target back, resolved if it is multisampled. Empty after a failure.
[[nodiscard]] Picture read_picture(ID3D11DeviceContext& context, ID3D11View* target);

} // namespace support
