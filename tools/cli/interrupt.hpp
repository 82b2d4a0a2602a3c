#pragma once

namespace losable::cli {

/// From now on Ctrl+C, Ctrl+Break and closing the console only raise a flag, so that we can tidy up.
void catch_interrupts();
[[nodiscard]] bool interrupted();

} // namespace losable::cli
