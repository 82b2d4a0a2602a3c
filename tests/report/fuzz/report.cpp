#include "report/json.hpp"
#include "report/render/html.hpp"
#include "report/render/text.hpp"

#include <cstdlib>

// Any bytes are refused with a FileError, or give a report that renders safely and is stored whole.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    using namespace losable::report;
    Report report;
    try {
        report = parse_report({data, size});
    } catch (const FileError&) {
        return 0;
    }
    if (render_text(report).plain().find('\x1B') != std::string::npos ||
        render_html(report).find("<script") != std::string::npos || parse_report(to_json(report)) != report) {
        std::abort();
    }
    return 0;
}
