#include <losable/callback.hpp>

#include "core/text.hpp"

namespace losable::detail {

Status status_from(bool succeeded) {
    return succeeded ? Status() : Error(Code::callback_failed, "The callback returned false");
}

Status status_from_hresult(long result) {
    const auto native = static_cast<std::int32_t>(result);
    return native >= 0 ? Status()
                       : Error(Code::callback_failed,
                               core::concat("The callback returned ", core::hex(native)), native);
}

Status status_from_exception(const char* what) {
    return Error(Code::callback_threw, core::concat("The callback threw: ", what));
}

} // namespace losable::detail
