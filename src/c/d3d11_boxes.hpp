#pragma once

#include "c/boxes.hpp"

#include <losable/c/d3d11.h>
#include <losable/d3d11.hpp>

namespace losable::c {

using D3d11Box = DeviceBox<d3d11::Device, d3d11::Frame>;

[[nodiscard]] Result<d3d11::Presentation> read_d3d11_presentation(const losable_d3d11_presentation* given);

} // namespace losable::c
