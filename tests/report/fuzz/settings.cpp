#include "report/settings.hpp"

#include <cstdlib>

// Any bytes are refused with a FileError, or give settings that survive the trip to the DLL.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    using namespace losable::report;
    Settings settings;
    try {
        settings = parse_settings({data, size});
    } catch (const FileError&) {
        return 0;
    }
    if (parse_settings(to_ini(settings)) != settings) {
        std::abort();
    }
    return 0;
}
