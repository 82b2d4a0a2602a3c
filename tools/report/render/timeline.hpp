#pragma once

#include "report/render/markup.hpp"
#include "report/report.hpp"

namespace losable::report {

/// A chart of when the device was in and out of service, and a table of the events.
void add_timeline(Markup& page, const Process& process);

} // namespace losable::report
