#include "proxy/watch/recovery.hpp"

#include "core/text.hpp"

#include <algorithm>

namespace losable::proxy {
namespace {

constexpr const char* stall_key = "stall";
/// A crash this soon after a recovery is put down to it.
constexpr std::uint64_t aftermath_frames = 60;
/// The wait for a program whose Reset has been refused, and so has its finding already.
constexpr std::uint64_t refused_patience_ms = 2000;
/// A program that ends after ignoring this many chances to reset was not about to.
constexpr std::uint64_t ignored_chances = 3;

bool answers_messages(HWND window) {
    DWORD_PTR ignored = 0;
    return SendMessageTimeoutW(window, WM_NULL, 0, 0, SMTO_BLOCK, 1000, &ignored) != 0;
}

} // namespace

bool Recovery::troubled() const {
    return open() || (troubled_frame_ && journal_.frame() - *troubled_frame_ <= aftermath_frames);
}

void Recovery::lost(Device& device, bool injected, std::string detail) {
    ++journal_.process.totals.losses;
    journal_.event(injected ? report::EventKind::loss_injected : report::EventKind::lost, std::move(detail));
    journal_.set_stage(report::Stage::recovering);
    HWND own_window = device.present_parameters().hDeviceWindow;
    episode_ = Episode{&device, device.thread(), own_window != nullptr ? own_window : device.focus_window(),
                       injected};
    episode_->last_heard_ms = journal_.now_ms();
    if (injected) {
        episode_->due_since_ms = journal_.now_ms();
    }
}

void Recovery::told(const Site& site, bool resettable) {
    if (!episode_) {
        return;
    }
    episode_->last_heard_ms = journal_.now_ms();
    episode_->told = episode_->told.value_or(site);
    episode_->chances += resettable ? 1 : 0;
    if (resettable) {
        episode_->due_since_ms = episode_->due_since_ms.value_or(journal_.now_ms());
    } else if (!episode_->injected) {
        episode_->due_since_ms.reset();
        episode_->chances = 0;
    }
}

void Recovery::reset_failed(bool explained) {
    troubled_frame_ = journal_.frame();
    if (!episode_) {
        if (explained && !refused_since_ms_) {
            refused_since_ms_ = journal_.now_ms();
        }
        return;
    }
    // It is trying, so the wait starts again unless the fault is its own.
    episode_->last_heard_ms = journal_.now_ms();
    episode_->chances = 0;
    if (!episode_->explained && episode_->due_since_ms) {
        episode_->due_since_ms = journal_.now_ms();
    }
    episode_->explained |= explained;
}

void Recovery::repaired(const Device& device) {
    refused_since_ms_.reset();
    troubled_frame_ = journal_.frame();
    if (episode_) {
        episode_->device = &device;
        episode_->repaired = true;
        episode_->explained = false;
        episode_->last_heard_ms = journal_.now_ms();
        episode_->due_since_ms = episode_->injected ? std::optional(journal_.now_ms()) : std::nullopt;
    }
}

void Recovery::presented(const Device& device) {
    refused_since_ms_.reset();
    if (episode_ && episode_->device == &device) {
        close();
    }
}

void Recovery::close() {
    if (episode_->judged && journal_.process.mode == report::Mode::watch) {
        journal_.retract(stall_key); // It was only slow.
    }
    episode_.reset();
    troubled_frame_ = journal_.frame();
    ++journal_.process.totals.recoveries;
    journal_.event(report::EventKind::recovered);
    journal_.set_stage(report::Stage::running);
}

void Recovery::report_never_reset(std::string detail) {
    journal_.add(stall_key,
                 {.kind = report::FindingKind::never_reset,
                  .detail = std::move(detail),
                  .call = episode_->told ? std::optional(to_report(*episode_->told)) : std::nullopt});
}

bool Recovery::check(Lock& lock) {
    if (!episode_) {
        return refused_since_ms_ &&
               journal_.now_ms() - *refused_since_ms_ >= std::min(patience_ms_, refused_patience_ms);
    }
    if (!episode_->due_since_ms || episode_->judged) {
        return episode_->judged;
    }
    const Episode seen = *episode_;
    const std::uint64_t waited = journal_.now_ms() - *seen.due_since_ms;
    if (waited < (seen.explained ? std::min(patience_ms_, refused_patience_ms) : patience_ms_)) {
        return false;
    }
    const bool silent = !seen.explained && journal_.now_ms() - seen.last_heard_ms > patience_ms_ / 2;
    const Stack* stuck_at = nullptr;
    if (silent) {
        lock.unlock();
        const bool stuck = !answers_messages(seen.window);
        const RawStack raw = stuck ? unwind_thread(seen.thread) : RawStack();
        lock.lock();
        stuck_at = stuck ? journal_.stacks.intern(raw, lock) : nullptr;
        if (!episode_ || episode_->last_heard_ms != seen.last_heard_ms) {
            return false;
        }
    }
    const std::string time = core::concat(patience_ms_ / 1000, " s");
    if (stuck_at != nullptr) {
        journal_.add(stall_key, {.kind = report::FindingKind::hang,
                                 .detail = core::concat(
                                     time, seen.repaired ? " after the device came back" : " after the loss",
                                     ", the device's thread has neither presented nor answered its window."),
                                 .call = to_report({"", stuck_at, journal_.frame()})});
    } else if (seen.repaired && silent) {
        close(); // It draws only when it has something new to show.
        return false;
    } else if (!seen.told) {
        episode_->due_since_ms = journal_.now_ms(); // Likewise, and it has not yet had reason to notice.
        return false;
    } else if (!seen.explained && !seen.repaired) {
        report_never_reset(core::concat("The program was told that the device is lost, and ", time,
                                        " later it has neither reset it nor made another."));
    }
    episode_->judged = true;
    return true;
}

void Recovery::at_exit() {
    if (!episode_ || !episode_->told || episode_->judged || episode_->explained || episode_->repaired) {
        return;
    }
    // A loss can fall on a program's last frame. One that has recovered before gets the benefit of the doubt.
    const bool unproven = episode_->injected && journal_.process.totals.recoveries == 0;
    if (unproven || episode_->chances >= ignored_chances) {
        report_never_reset("The program was told that the device is lost, and ended without resetting it or "
                           "making another.");
    }
}

} // namespace losable::proxy
