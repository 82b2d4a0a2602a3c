#include "report/location.hpp"

#include <fmt/format.h>

namespace losable::report {

std::string_view file_name(std::string_view path) {
    return path.substr(path.find_last_of("/\\") + 1);
}

std::string location_of(const Process& process, const StackFrame& frame) {
    if (!frame.module || *frame.module >= process.modules.size()) {
        return fmt::format("{:#x}", frame.offset);
    }
    const Module& image = process.modules[*frame.module];
    return fmt::format("{}+{:#x}", file_name(image.path), image.preferred_base + frame.offset);
}

} // namespace losable::report
