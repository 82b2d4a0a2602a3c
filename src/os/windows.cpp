#include "os/os.hpp"

#include <windows.h>

namespace losable::os {

std::uintptr_t current_thread() {
    return GetCurrentThreadId();
}

void write_to_debugger(const std::string& utf8) {
    // UTF-16 never needs more units than UTF-8.
    std::wstring wide(utf8.size() + 1, L'\0');
    MultiByteToWideChar(CP_UTF8, 0, utf8.c_str(), -1, wide.data(), static_cast<int>(wide.size()));
    OutputDebugStringW(wide.c_str());
}

Section::Section(std::size_t size) : size_(size) {
    if (HANDLE section = CreateFileMappingW(INVALID_HANDLE_VALUE, nullptr, PAGE_READWRITE, 0,
                                            static_cast<DWORD>(size), nullptr)) {
        handle_ = reinterpret_cast<std::intptr_t>(section);
    }
}

Section::~Section() {
    if (valid()) {
        CloseHandle(reinterpret_cast<HANDLE>(handle_));
    }
}

std::byte* Section::map() const {
    return static_cast<std::byte*>(
        MapViewOfFile(reinterpret_cast<HANDLE>(handle_), FILE_MAP_WRITE, 0, 0, size_));
}

void Section::unmap(std::byte* view) const {
    UnmapViewOfFile(view);
}

} // namespace losable::os
