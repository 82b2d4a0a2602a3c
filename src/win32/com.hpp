#pragma once

#include "win32/com_ptr.hpp"

#include <windows.h>

#include <unknwn.h>

// What the Direct3D back ends share, and the core may not know of.
namespace losable::win32 {

/// How many references the program can see. Bindings do not count.
inline ULONG reference_count(IUnknown& object) {
    object.AddRef();
    return object.Release();
}

/// Null if this Windows lacks it. The library is never freed, since devices may outlive us.
template <class Function>
[[nodiscard]] Function* find_export(const wchar_t* library, const char* name) {
    const HMODULE module = LoadLibraryW(library);
    void* const address = module != nullptr ? reinterpret_cast<void*>(GetProcAddress(module, name)) : nullptr;
    return reinterpret_cast<Function*>(address);
}

} // namespace losable::win32
