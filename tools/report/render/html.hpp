#pragma once

#include "report/report.hpp"

namespace losable::report {

/// One page that needs no other file, no script and no network.
[[nodiscard]] std::string render_html(const Report& report);

} // namespace losable::report
