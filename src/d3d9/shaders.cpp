// Shaders and vertex declarations, which only a new device needs again.
#include <losable/d3d9/objects.hpp>

#include "core/text.hpp"
#include "d3d9/object_resource.hpp"

#include <algorithm>
#include <cstring>

namespace losable::d3d9 {
namespace {

/// An object that the device's method `create` makes from an array.
template <class Interface, class Element, auto create>
class CompiledResource : public ObjectResource<Interface> {
public:
    CompiledResource(Kind kind, std::vector<Element> source)
        : ObjectResource<Interface>(kind, Recovery::new_device, Timing::on_demand),
          source_(std::move(source)) {
        this->set_bytes(source_.size() * sizeof(Element));
    }

private:
    Status on_reset(Recovery /*kind*/) override {
        return this->made("Creating it", (this->backend().device().*create)(source_.data(), &this->object_));
    }

    const std::vector<Element> source_;
};

template <class Public, class Interface, auto create>
Result<Public> create_shader(Context& device, const Label& label, Kind kind, Bytes code) {
    const DWORD stage = kind == Kind::vertex_shader ? 0xFFFE : 0xFFFF;
    std::vector<DWORD> tokens(
        code.data != nullptr && code.size % sizeof(DWORD) == 0 ? code.size / sizeof(DWORD) : 0);
    if (tokens.size() >= 2) {
        std::memcpy(tokens.data(), code.data, code.size);
    }
    // Direct3D takes no length, and reads on until it meets the end token.
    if (tokens.size() < 2 || tokens.front() >> 16 != stage || tokens.back() != D3DSIO_END) {
        return Error(Code::invalid_argument, core::concat("The code of \"", label.name,
                                                          "\" is not a whole compiled ", kind_name(kind)));
    }
    return core::make_as<Public, CompiledResource<Interface, DWORD, create>>(device, label, kind,
                                                                             std::move(tokens));
}

} // namespace

Result<VertexShader> VertexShader::create(Context& device, const Label& label, Bytes code) {
    return create_shader<VertexShader, IDirect3DVertexShader9, &IDirect3DDevice9::CreateVertexShader>(
        device, label, Kind::vertex_shader, code);
}

Result<PixelShader> PixelShader::create(Context& device, const Label& label, Bytes code) {
    return create_shader<PixelShader, IDirect3DPixelShader9, &IDirect3DDevice9::CreatePixelShader>(
        device, label, Kind::pixel_shader, code);
}

Result<VertexDeclaration> VertexDeclaration::create(Context& device, const Label& label,
                                                    std::span<const D3DVERTEXELEMENT9> elements) {
    constexpr D3DVERTEXELEMENT9 terminator = D3DDECL_END();
    const auto end = std::ranges::find(elements, terminator.Stream, &D3DVERTEXELEMENT9::Stream);
    if (end == elements.begin() || end - elements.begin() > MAXD3DDECLLENGTH) {
        return Error(Code::invalid_argument, core::concat("The declaration \"", label.name, "\" needs 1 to ",
                                                          MAXD3DDECLLENGTH, " elements"));
    }
    std::vector<D3DVERTEXELEMENT9> terminated(elements.begin(), end);
    terminated.push_back(terminator);
    using Declaration = CompiledResource<IDirect3DVertexDeclaration9, D3DVERTEXELEMENT9,
                                         &IDirect3DDevice9::CreateVertexDeclaration>;
    return core::make_as<VertexDeclaration, Declaration>(device, label, Kind::vertex_declaration,
                                                         std::move(terminated));
}

} // namespace losable::d3d9
