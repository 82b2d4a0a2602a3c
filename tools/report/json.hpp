#pragma once

#include "report/file.hpp"
#include "report/report.hpp"

// The stored form of a report. Everything here throws FileError.
namespace losable::report {

/// Raised only when an older reader would misread a newer file. Added fields do not raise it.
inline constexpr std::uint32_t format_version = 1;
inline constexpr std::uintmax_t max_report_bytes = 64 << 20;

[[nodiscard]] std::string to_json(const Report& report);
[[nodiscard]] Report parse_report(std::string_view text);

/// Atomic, and safe from a crash of this process once it returns.
void save_report(const Report& report, const std::filesystem::path& path);
[[nodiscard]] Report load_report(const std::filesystem::path& path);

} // namespace losable::report
