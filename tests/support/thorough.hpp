#pragma once

#include <cstdlib>

namespace test {

/// Whether to run the sweeps and soaks whole, as `./dev test --thorough` asks, or only samples.
inline bool thorough() {
    return std::getenv("LOSABLE_THOROUGH") != nullptr;
}

} // namespace test
