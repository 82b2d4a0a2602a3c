#pragma once

#include "d3d11/com.hpp"

#include <losable/d3d11/device.hpp>

#include <optional>
#include <string>

// Between a Presentation and what DXGI takes.
namespace losable::d3d11 {

/// Why DXGI would refuse it, as a phrase that names the field.
[[nodiscard]] std::optional<std::string> find_bad_parameter(const Presentation& presentation);

[[nodiscard]] bool flips(DXGI_SWAP_EFFECT effect);
/// The swap effects to try, best first.
[[nodiscard]] std::vector<DXGI_SWAP_EFFECT> swap_effects_for(const Presentation& presentation,
                                                             bool must_flip);
/// A flip-model chain cannot be sRGB, though its view can.
[[nodiscard]] DXGI_FORMAT buffer_format(DXGI_FORMAT view_format, DXGI_SWAP_EFFECT effect);
[[nodiscard]] UINT buffer_count(const Presentation& presentation, DXGI_SWAP_EFFECT effect);
[[nodiscard]] UINT chain_flags(const Presentation& presentation);

/// Whether going from one to the other is beyond ResizeBuffers.
[[nodiscard]] bool needs_new_chain(const Presentation& from, const Presentation& to);
/// Whether they differ in anything that Present alone does not decide.
[[nodiscard]] bool needs_resize(const Presentation& from, const Presentation& to);

} // namespace losable::d3d11
