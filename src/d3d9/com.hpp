#pragma once

#include <windows.h>

#include <d3d9.h>
#include <wrl/client.h>

namespace losable::d3d9 {

using Microsoft::WRL::ComPtr;

/// How many references the program can see. Bindings do not count.
inline ULONG reference_count(IUnknown& object) {
    object.AddRef();
    return object.Release();
}

} // namespace losable::d3d9
