#pragma once

#include "proxy/com/object.hpp"

namespace losable::proxy {

class Query final : public Child<IDirect3DQuery9> {
public:
    using Child::Child;

    D3DQUERYTYPE WINAPI GetType() override;
    DWORD WINAPI GetDataSize() override;
    HRESULT WINAPI Issue(DWORD flags) override;
    HRESULT WINAPI GetData(void* data, DWORD size, DWORD flags) override;
};

} // namespace losable::proxy
