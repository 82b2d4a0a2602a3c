#pragma once

#include "cli/options.hpp"

namespace losable::cli {

struct RunResult {
    report::Report report;
    /// Of the program that was started. Empty if it was not, or had to be ended.
    std::optional<std::uint32_t> exit_code{};
};

/// Runs a program with our DLL in it, and takes the DLL away again. What goes wrong is in the report.
[[nodiscard]] RunResult run_program(const RunOptions& run, const OutputOptions& output);

} // namespace losable::cli
