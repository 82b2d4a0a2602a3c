#include "proxy/com/vertex_declaration.hpp"

namespace losable::proxy {

HRESULT VertexDeclaration::GetDeclaration(D3DVERTEXELEMENT9* elements, UINT* count) noexcept {
    LOSABLE_FORWARD(GetDeclaration(elements, count));
}

} // namespace losable::proxy
