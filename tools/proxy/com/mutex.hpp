#pragma once

#include <windows.h>

#include <mutex>

namespace losable::proxy {

/// Recursive, and several times cheaper than std::recursive_mutex under mingw.
class Mutex {
public:
    Mutex() { InitializeCriticalSection(&section_); }
    ~Mutex() { DeleteCriticalSection(&section_); }
    Mutex(const Mutex&) = delete;
    Mutex& operator=(const Mutex&) = delete;

    void lock() { EnterCriticalSection(&section_); }
    bool try_lock() { return TryEnterCriticalSection(&section_) != FALSE; }
    void unlock() { LeaveCriticalSection(&section_); }

private:
    CRITICAL_SECTION section_{};
};

using Lock = std::unique_lock<Mutex>;

} // namespace losable::proxy
