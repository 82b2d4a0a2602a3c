#pragma once

#include "report/report.hpp"

#include <string_view>

namespace losable::report {

/// What follows the last slash or backslash, on any system.
[[nodiscard]] std::string_view file_name(std::string_view path);

/// "game.exe+0x401a2c". The number includes the image base, as addr2line and map files expect.
[[nodiscard]] std::string location_of(const Process& process, const StackFrame& frame);

} // namespace losable::report
