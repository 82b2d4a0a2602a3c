#include <losable/report.hpp>

#include "core/text.hpp"

#include <array>

namespace losable {
namespace {

template <class Enum, std::size_t count>
std::string_view name_in(const std::array<std::string_view, count>& names, Enum value) {
    return names.at(static_cast<std::size_t>(value));
}

std::string milliseconds_text(Duration time) {
    const auto tenths = std::chrono::duration_cast<std::chrono::microseconds>(time).count() / 100;
    return core::concat(tenths / 10, ".", tenths % 10, " ms");
}

} // namespace

std::string_view to_string(Recovery kind) {
    return name_in(std::to_array<std::string_view>({"soft reset", "reset", "new device"}), kind);
}

std::string_view to_string(Cause cause) {
    return name_in(std::to_array<std::string_view>(
                       {"requested", "mode changed", "lost", "hung", "driver error", "removed"}),
                   cause);
}

std::string_view to_string(ResourceState state) {
    return name_in(std::to_array<std::string_view>({"released", "live", "failed", "waiting", "orphaned"}),
                   state);
}

std::string to_string(const ResourceInfo& resource) {
    using core::concat;
    const std::string name =
        resource.name.empty() ? concat("#", resource.id) : concat("\"", resource.name, "\"");
    const std::string site =
        resource.file.empty() ? "" : concat(" (", resource.file, ":", resource.line, ")");
    return concat(resource.kind, " ", name, site);
}

std::string to_string(const RecoveryReport& report) {
    std::string text =
        core::concat(to_string(report.kind), " (", to_string(report.cause), "): released ", report.released,
                     " in ", milliseconds_text(report.release_time), ", restored ", report.restored, " in ",
                     milliseconds_text(report.restore_time), ", deferred ", report.deferred, "; back after ",
                     milliseconds_text(report.total_time));
    for (const Failure& failure : report.failures) {
        text += core::concat("; failed: ", to_string(failure.resource));
    }
    return text;
}

std::string to_string(const Diagnostic& diagnostic) {
    const Code code = diagnostic.error.code;
    return core::concat(
        "losable ", name_in(std::to_array<std::string_view>({"note", "warning", "error"}), severity_of(code)),
        " [", to_string(code), "]: ", diagnostic.error.message);
}

} // namespace losable
