#pragma once

#include <losable/callback.hpp>
#include <losable/report.hpp>

#include <deque>
#include <mutex>

namespace losable::core {

/// Passes each diagnostic on once and counts its repeats, in bounded memory. Any thread.
class DiagnosticLog {
public:
    explicit DiagnosticLog(Callback<const Diagnostic&> listener) : listener_(std::move(listener)) {}

    /// Calls the listener, so hold no lock.
    void report(const Error& error, ResourceId resource = 0);
    [[nodiscard]] std::vector<Diagnostic> list() const;

private:
    static constexpr std::size_t capacity = 256;

    Callback<const Diagnostic&> listener_;
    mutable std::mutex mutex_;
    std::deque<Diagnostic> seen_;
};

} // namespace losable::core
