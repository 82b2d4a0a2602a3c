#include "proxy/com/query.hpp"

namespace losable::proxy {

D3DQUERYTYPE Query::GetType() {
    LOSABLE_FORWARD_ALWAYS(GetType());
}

DWORD Query::GetDataSize() {
    LOSABLE_FORWARD_ALWAYS(GetDataSize());
}

HRESULT Query::Issue(DWORD flags) {
    LOSABLE_FORWARD(Issue(flags));
}

HRESULT Query::GetData(void* data, DWORD size, DWORD flags) {
    LOSABLE_ADMIT(LOSABLE_CALL_WITH(CallKind::poll, flags))
    return real()->GetData(data, size, flags);
}

} // namespace losable::proxy
