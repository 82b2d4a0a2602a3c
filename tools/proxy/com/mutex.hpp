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

/// Holds a mutex, if there is one.
class Turn {
public:
    explicit Turn(Mutex* mutex) : mutex_(mutex) {
        if (mutex_ != nullptr) {
            mutex_->lock();
        }
    }
    ~Turn() {
        if (mutex_ != nullptr) {
            mutex_->unlock();
        }
    }
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;

private:
    Mutex* mutex_;
};

} // namespace losable::proxy
