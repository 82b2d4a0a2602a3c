#pragma once

#include <windows.h>

#include <atomic>

namespace losable::proxy {

/// A recursive lock that a recovery holds. That sends messages to the window, whose thread may be the one
/// that waits here, so a long wait answers them.
class TurnLock {
public:
    TurnLock() = default;
    ~TurnLock() { CloseHandle(handed_over_); }
    TurnLock(const TurnLock&) = delete;
    TurnLock& operator=(const TurnLock&) = delete;

    void lock() {
        const DWORD thread = GetCurrentThreadId();
        if (owner_.load(std::memory_order_relaxed) != thread) {
            if (!try_take()) {
                wait();
            }
            owner_.store(thread, std::memory_order_relaxed);
        }
        ++depth_;
    }

    void unlock() {
        if (--depth_ == 0) {
            owner_.store(0, std::memory_order_relaxed);
            if (contenders_.fetch_sub(1) != 1) {
                SetEvent(handed_over_);
            }
        }
    }

private:
    bool try_take() {
        int nobody = 0;
        return contenders_.compare_exchange_strong(nobody, 1);
    }
    void wait();

    /// The owner and those that sleep.
    std::atomic<int> contenders_ = 0;
    std::atomic<DWORD> owner_ = 0;
    unsigned depth_ = 0;
    HANDLE handed_over_ = CreateEventW(nullptr, FALSE, FALSE, nullptr);
};

/// Holds the lock, if there is one.
class Turn {
public:
    explicit Turn(TurnLock* turns) : turns_(turns) {
        if (turns_ != nullptr) {
            turns_->lock();
        }
    }
    ~Turn() {
        if (turns_ != nullptr) {
            turns_->unlock();
        }
    }
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;

private:
    TurnLock* turns_;
};

} // namespace losable::proxy
