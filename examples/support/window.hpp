#pragma once

#include <losable/layout.hpp>

#include <windows.h>

#include <chrono>
#include <functional>

// The Win32 plumbing that the examples, tests and benchmark share.
namespace support {

/// A visible top-level window.
class Window {
public:
    explicit Window(const wchar_t* title = L"losable", losable::Size client = {320, 240});
    ~Window();
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;

    [[nodiscard]] HWND handle() const { return handle_; }
    [[nodiscard]] losable::Size client_size() const;
    void resize(losable::Size client) const;

    /// Does what Alt+Tab does. A full-screen Direct3D 9 device on this window is really lost.
    void lose_focus() const;
    void regain_focus() const;

    /// Sees each message before the default procedure does.
    std::function<void(UINT, WPARAM, LPARAM)> on_message;

private:
    static LRESULT CALLBACK procedure(HWND handle, UINT message, WPARAM word, LPARAM value);

    HWND handle_ = nullptr;
};

/// Dispatches the waiting messages. False once a window was closed.
bool pump_messages();
void pump_messages_for(std::chrono::milliseconds time);

} // namespace support
