#pragma once

#include "cli/options.hpp"

namespace losable::cli {

/// Throws Refusal if --json or --html names `input`, or both name one file.
void refuse_overwriting(const OutputOptions& output, const fs::path& input);

/// Writes the files that the user asked for. Throws FileError.
void save_outputs(const report::Report& report, const OutputOptions& output);

/// Adds symbols, prints the report to `stream` and saves it. Returns the exit code.
[[nodiscard]] int present(report::Report report, const OutputOptions& output, DWORD stream);

} // namespace losable::cli
