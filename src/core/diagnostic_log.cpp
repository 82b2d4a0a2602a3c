#include "core/diagnostic_log.hpp"

#include "os/os.hpp"

#include <algorithm>

namespace losable::core {

void DiagnosticLog::report(const Error& error, ResourceId resource) {
    {
        const std::lock_guard lock(mutex_);
        const auto earlier = std::find_if(seen_.rbegin(), seen_.rend(), [&](const Diagnostic& seen) {
            return seen.resource == resource && seen.error.code == error.code &&
                   seen.error.message == error.message;
        });
        if (earlier != seen_.rend()) {
            ++earlier->count;
            return;
        }
        if (seen_.size() == capacity) {
            seen_.pop_front();
        }
        seen_.push_back({error, resource});
    }
    const Diagnostic diagnostic{error, resource};
    if (!listener_ || !listener_(diagnostic)) {
        os::write_to_debugger(to_string(diagnostic) + "\n");
    }
}

std::vector<Diagnostic> DiagnosticLog::list() const {
    const std::lock_guard lock(mutex_);
    return {seen_.begin(), seen_.end()};
}

} // namespace losable::core
