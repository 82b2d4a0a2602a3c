#include "proxy/com/query.hpp"

namespace losable::proxy {

D3DQUERYTYPE Query::GetType() noexcept {
    LOSABLE_FORWARD_ALWAYS(GetType());
}

DWORD Query::GetDataSize() noexcept {
    LOSABLE_FORWARD_ALWAYS(GetDataSize());
}

HRESULT Query::Issue(DWORD flags) noexcept {
    LOSABLE_FORWARD(Issue(flags));
}

HRESULT Query::GetData(void* data, DWORD size, DWORD flags) noexcept {
    LOSABLE_ADMIT(LOSABLE_CALL_WITH(CallKind::poll, flags))
    return real()->GetData(data, size, flags);
}

} // namespace losable::proxy
