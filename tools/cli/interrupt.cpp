#include "cli/interrupt.hpp"

#include <windows.h>

#include <atomic>

namespace losable::cli {
namespace {

std::atomic<bool> interrupt_seen = false;

BOOL WINAPI on_console_event(DWORD event) {
    interrupt_seen = true;
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) {
        // Windows ends the process as soon as this returns. The main thread will exit first.
        Sleep(INFINITE);
    }
    return TRUE;
}

} // namespace

void catch_interrupts() {
    SetConsoleCtrlHandler(on_console_event, TRUE);
}

bool interrupted() {
    return interrupt_seen;
}

} // namespace losable::cli
