#pragma once

#include <windows.h>

#include <cstddef>

/// Redirects one method of a COM object by writing to its vtable. That is enough for this example's
/// game. Windows rewrites a device's vtable around state blocks, so a real overlay should patch the
/// functions themselves, with a library such as MinHook or Detours.
template <class Function>
class Patch {
public:
    void apply(void* object, std::size_t index, Function* hook) {
        slot_ = *static_cast<Function***>(object) + index;
        if (*slot_ != hook) {
            original = *slot_;
            write(hook);
        }
    }

    void remove() {
        if (slot_ != nullptr) {
            write(original);
            slot_ = nullptr;
        }
    }

    Function* original = nullptr;

private:
    void write(Function* function) const {
        DWORD protection = 0;
        VirtualProtect(slot_, sizeof *slot_, PAGE_EXECUTE_READWRITE, &protection);
        *slot_ = function;
        VirtualProtect(slot_, sizeof *slot_, protection, &protection);
    }

    Function** slot_ = nullptr;
};
