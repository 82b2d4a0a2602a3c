#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace support {

/// Compiles the HLSL function `main`. A failure prints the compiler's message and gives nothing.
[[nodiscard]] std::vector<std::byte> compile_shader(std::string_view source, const char* profile);

} // namespace support
