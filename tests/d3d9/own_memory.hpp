#pragma once

#include <cstddef>

namespace test {

/// What this program and the library hold through operator new. The runtime's memory is not in it.
[[nodiscard]] std::size_t own_bytes();

} // namespace test
