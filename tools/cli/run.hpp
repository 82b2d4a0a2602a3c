#pragma once

#include "cli/options.hpp"

namespace losable::cli {

/// Runs a program with our DLL in it, and takes the DLL away again. What goes wrong is in the report.
[[nodiscard]] report::Report run_program(const RunOptions& run, const OutputOptions& output);

} // namespace losable::cli
