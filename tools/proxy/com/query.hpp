#pragma once

#include "proxy/com/object.hpp"

namespace losable::proxy {

class Query final : public Child<IDirect3DQuery9> {
public:
    using Child::Child;

    D3DQUERYTYPE WINAPI GetType() noexcept override;
    DWORD WINAPI GetDataSize() noexcept override;
    HRESULT WINAPI Issue(DWORD flags) noexcept override;
    HRESULT WINAPI GetData(void* data, DWORD size, DWORD flags) noexcept override;
};

} // namespace losable::proxy
