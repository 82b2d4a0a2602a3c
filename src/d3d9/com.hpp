#pragma once

#include "win32/com.hpp"

#include <d3d9.h>

namespace losable::d3d9 {

using win32::ComPtr;
using win32::reference_count;

} // namespace losable::d3d9
