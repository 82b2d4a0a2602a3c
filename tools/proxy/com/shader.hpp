#pragma once

#include "proxy/com/object.hpp"

namespace losable::proxy {

template <class Api>
class Shader final : public Child<Api> {
public:
    using Child<Api>::Child;

    HRESULT WINAPI GetFunction(void* data, UINT* size) noexcept override {
        LOSABLE_FORWARD(GetFunction(data, size));
    }
};

using VertexShader = Shader<IDirect3DVertexShader9>;
using PixelShader = Shader<IDirect3DPixelShader9>;

} // namespace losable::proxy
