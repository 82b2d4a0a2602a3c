#pragma once

#include "proxy/com/object.hpp"

namespace losable::proxy {

class VertexDeclaration final : public Child<IDirect3DVertexDeclaration9> {
public:
    using Child::Child;

    HRESULT WINAPI GetDeclaration(D3DVERTEXELEMENT9* elements, UINT* count) noexcept override;
};

} // namespace losable::proxy
