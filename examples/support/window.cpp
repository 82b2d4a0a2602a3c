#include "support/window.hpp"

namespace support {
namespace {

constexpr const wchar_t* window_class = L"losable window";
/// A window manager answers a change of focus in its own time.
constexpr std::chrono::milliseconds focus_delay{50};

SIZE outer_size(losable::Size client, DWORD style) {
    RECT frame{0, 0, static_cast<LONG>(client.width), static_cast<LONG>(client.height)};
    AdjustWindowRect(&frame, style, FALSE);
    return {frame.right - frame.left, frame.bottom - frame.top};
}

} // namespace

Window::Window(const wchar_t* title, losable::Size client) {
    WNDCLASSW description{};
    description.lpfnWndProc = procedure;
    description.hInstance = GetModuleHandleW(nullptr);
    description.hCursor = LoadCursorW(nullptr, IDC_ARROW);
    description.lpszClassName = window_class;
    RegisterClassW(&description);

    const DWORD style = WS_OVERLAPPEDWINDOW | WS_VISIBLE;
    const SIZE outer = outer_size(client, style);
    handle_ = CreateWindowW(window_class, title, style, 40, 40, outer.cx, outer.cy, nullptr, nullptr,
                            description.hInstance, nullptr);
    SetWindowLongPtrW(handle_, GWLP_USERDATA, reinterpret_cast<LONG_PTR>(this));
    SetForegroundWindow(handle_);
    pump_messages();
}

Window::~Window() {
    on_message = nullptr;
    DestroyWindow(handle_);
}

losable::Size Window::client_size() const {
    RECT client{};
    GetClientRect(handle_, &client);
    return {static_cast<std::uint32_t>(client.right), static_cast<std::uint32_t>(client.bottom)};
}

void Window::resize(losable::Size client) const {
    const SIZE outer = outer_size(client, static_cast<DWORD>(GetWindowLongW(handle_, GWL_STYLE)));
    SetWindowPos(handle_, nullptr, 0, 0, outer.cx, outer.cy,
                 SWP_NOMOVE | SWP_NOZORDER | SWP_NOACTIVATE | SWP_NOSENDCHANGING);
    pump_messages();
}

void Window::lose_focus() const {
    SetForegroundWindow(handle_);
    pump_messages();
    SetForegroundWindow(GetDesktopWindow());
    pump_messages_for(focus_delay);
}

void Window::regain_focus() const {
    ShowWindow(handle_, SW_RESTORE);
    SetForegroundWindow(handle_);
    pump_messages_for(focus_delay);
}

LRESULT CALLBACK Window::procedure(HWND handle, UINT message, WPARAM word, LPARAM value) {
    const auto* window = reinterpret_cast<Window*>(GetWindowLongPtrW(handle, GWLP_USERDATA));
    if (window != nullptr && window->on_message) {
        window->on_message(message, word, value);
    }
    if (message == WM_CLOSE) {
        PostQuitMessage(0);
        return 0;
    }
    return DefWindowProcW(handle, message, word, value);
}

bool pump_messages() {
    MSG message{};
    while (PeekMessageW(&message, nullptr, 0, 0, PM_REMOVE)) {
        if (message.message == WM_QUIT) {
            PostQuitMessage(0); // So that every later call sees it too.
            return false;
        }
        TranslateMessage(&message);
        DispatchMessageW(&message);
    }
    return true;
}

void pump_messages_for(std::chrono::milliseconds time) {
    const auto end = std::chrono::steady_clock::now() + time;
    while (pump_messages() && std::chrono::steady_clock::now() < end) {
        MsgWaitForMultipleObjects(0, nullptr, FALSE, 5, QS_ALLINPUT);
    }
}

} // namespace support
