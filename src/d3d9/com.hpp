#pragma once

#include "win32/com_ptr.hpp"

#include <windows.h>

#include <d3d9.h>

namespace losable::d3d9 {

using win32::ComPtr;

/// How many references the program can see. Bindings do not count.
inline ULONG reference_count(IUnknown& object) {
    object.AddRef();
    return object.Release();
}

} // namespace losable::d3d9
