#pragma once

#include "d3d11/com.hpp"

#include <losable/layout.hpp>

#include <optional>
#include <string>

namespace losable::d3d11 {

/// Empty for a format that is not rows of blocks, as the planar video ones are not.
[[nodiscard]] std::optional<BlockShape> block_of(DXGI_FORMAT format);
/// A format that a colour view of a `format` resource can have: itself, unless it is typeless.
[[nodiscard]] DXGI_FORMAT colour_view_format(DXGI_FORMAT format);
/// Likewise for a depth view. DXGI_FORMAT_UNKNOWN if there can be none.
[[nodiscard]] DXGI_FORMAT depth_view_format(DXGI_FORMAT format);
[[nodiscard]] bool is_typeless(DXGI_FORMAT format);
/// "B8G8R8A8_UNORM", or the number.
[[nodiscard]] std::string format_name(DXGI_FORMAT format);

} // namespace losable::d3d11
