#include "proxy/com/device.hpp"

#include "proxy/com/buffer.hpp"
#include "proxy/com/cube_texture.hpp"
#include "proxy/com/query.hpp"
#include "proxy/com/shader.hpp"
#include "proxy/com/state_block.hpp"
#include "proxy/com/surface.hpp"
#include "proxy/com/swap_chain.hpp"
#include "proxy/com/texture.hpp"
#include "proxy/com/vertex_declaration.hpp"
#include "proxy/com/volume_texture.hpp"

// The methods that make or fetch the device's children.
namespace losable::proxy {
namespace {

CallKind creation_in(D3DPOOL pool) {
    return pool == D3DPOOL_DEFAULT ? CallKind::create_in_video_memory : CallKind::create;
}

template <class Api>
Description describe_child(Api& child) {
    if constexpr (std::is_base_of_v<IDirect3DResource9, Api>) {
        return d3d9::description_of(child);
    } else if constexpr (std::is_same_v<Api, IDirect3DSwapChain9>) {
        return {.kind = Kind::swap_chain};
    } else if constexpr (std::is_same_v<Api, IDirect3DStateBlock9>) {
        return {.kind = Kind::state_block};
    } else if constexpr (std::is_same_v<Api, IDirect3DQuery9>) {
        return {.kind = Kind::query};
    } else if constexpr (std::is_same_v<Api, IDirect3DVertexShader9>) {
        return {.kind = Kind::vertex_shader};
    } else if constexpr (std::is_same_v<Api, IDirect3DPixelShader9>) {
        return {.kind = Kind::pixel_shader};
    } else {
        static_assert(std::is_same_v<Api, IDirect3DVertexDeclaration9>);
        return {.kind = Kind::vertex_declaration};
    }
}

/// Whether a wrapper of that kind implements Api.
template <class Api>
bool implements(Kind kind, Api& child) {
    if constexpr (std::is_same_v<Api, IDirect3DSurface9>) {
        return d3d9::is_surface(kind);
    } else {
        return kind == describe_child(child).kind;
    }
}

std::unique_ptr<Object> wrap_child(Device& device, IUnknown* real, const Origin& origin) {
    switch (origin.description.kind) {
    case Kind::texture: return std::make_unique<Texture>(device, real, origin);
    case Kind::cube_texture: return std::make_unique<CubeTexture>(device, real, origin);
    case Kind::volume_texture: return std::make_unique<VolumeTexture>(device, real, origin);
    case Kind::vertex_buffer: return std::make_unique<VertexBuffer>(device, real, origin);
    case Kind::index_buffer: return std::make_unique<IndexBuffer>(device, real, origin);
    case Kind::swap_chain: return std::make_unique<SwapChain>(device, real, origin);
    case Kind::state_block: return std::make_unique<StateBlock>(device, real, origin);
    case Kind::query: return std::make_unique<Query>(device, real, origin);
    case Kind::vertex_shader: return std::make_unique<VertexShader>(device, real, origin);
    case Kind::pixel_shader: return std::make_unique<PixelShader>(device, real, origin);
    case Kind::vertex_declaration: return std::make_unique<VertexDeclaration>(device, real, origin);
    default: return std::make_unique<Surface>(device, real, origin);
    }
}

} // namespace

template <class Api>
Object& Device::wrapper_of(Api* child) {
    Lock lock(parts_.mutex);
    Object* known = registry_.find(child);
    const Kind kind = known != nullptr ? known->description.kind : Kind{};
    lock.unlock();
    if (known != nullptr && implements(kind, *child)) {
        return *known;
    }
    // The runtime made it by itself, as it does for an FVF.
    auto made = wrap_child(*this, child, {Role::implicit, describe_child(*child)});
    made->written = true;
    Registry::pin(*made);
    if constexpr (std::is_same_v<Api, IDirect3DVertexDeclaration9>) {
        std::array<D3DVERTEXELEMENT9, MAXD3DDECLLENGTH + 1> elements{};
        if (UINT count = 0; SUCCEEDED(child->GetDeclaration(elements.data(), &count))) {
            parts_.observer.created(*made, elements.data());
        }
    }
    if (custodian_) {
        custodian_->adopt(*made);
    }
    lock.lock();
    return add(std::move(made));
}
template Object& Device::wrapper_of(IDirect3DSurface9* child);

template <class Api>
HRESULT Device::hand_out_bound(const Call& call, HRESULT result, Api** out, UINT slot) {
    if (FAILED(result) || *out == nullptr) {
        return result;
    }
    Object* bound = slot < d3d9::slot::count ? object_of(state_.values.objects[slot]) : nullptr;
    Object& wrapper = bound != nullptr && bound->real_object() == *out ? *bound : wrapper_of(*out);
    *out = static_cast<Api*>(wrapper.take(call));
    return result;
}

HRESULT Device::hand_out(const Call& call, HRESULT result, IDirect3DSurface9** out) {
    return hand_out_bound(call, result, out, d3d9::slot::targets);
}

template <class Api>
HRESULT Device::created(const Call& call, HRESULT result, Api** out, const Extras& extras) {
    if (FAILED(result) || out == nullptr || *out == nullptr) {
        return result;
    }
    auto made = wrap_child(
        *this, *out,
        {Role::created, extras.description != nullptr ? *extras.description : describe_child(**out)});
    made->description.lockable_or_discard = extras.lockable_or_discard != FALSE;
    made->is_shared = extras.shared != nullptr;
    made->written = made->is_shared;
    Object& child = *made;
    parts_.observer.created(child, extras.code);
    if (custodian_) {
        custodian_->adopt(child);
    }
    *out = static_cast<Api*>(child.take(call));
    {
        const Lock lock(parts_.mutex);
        add(std::move(made));
    }
    if (child.description.kind == Kind::swap_chain) {
        wrap_back_buffers(child);
    }
    parts_.interceptor.created(child);
    return result;
}

template <class Api>
std::optional<HRESULT> Device::create_in_custody(const Call& call, Description asked, Api** out,
                                                 const HANDLE* shared) {
    if (!custodian_ || out == nullptr || (shared != nullptr && is_ex_)) {
        return std::nullopt;
    }
    ComPtr<IDirect3DResource9> made;
    const HRESULT result = shared != nullptr ? E_NOTIMPL : custodian_->create(asked, made);
    *out = static_cast<Api*>(made.Detach());
    return created(call, result, out,
                   {.lockable_or_discard = asked.lockable_or_discard, .description = &asked});
}

HRESULT Device::CreateTexture(UINT width, UINT height, UINT level_count, DWORD usage, D3DFORMAT format,
                              D3DPOOL pool, IDirect3DTexture9** out, HANDLE* shared) noexcept {
    const Call call = LOSABLE_CALL(creation_in(pool));
    LOSABLE_ADMIT(call, out)
    const Description asked{Kind::texture, width, height, 1, level_count, format, usage, pool};
    if (const auto result = create_in_custody(call, asked, out, shared)) {
        return *result;
    }
    return created(call, real()->CreateTexture(width, height, level_count, usage, format, pool, out, shared),
                   out, {.shared = shared});
}

HRESULT Device::CreateVolumeTexture(UINT width, UINT height, UINT depth, UINT level_count, DWORD usage,
                                    D3DFORMAT format, D3DPOOL pool, IDirect3DVolumeTexture9** out,
                                    HANDLE* shared) noexcept {
    const Call call = LOSABLE_CALL(creation_in(pool));
    LOSABLE_ADMIT(call, out)
    const Description asked{Kind::volume_texture, width, height, depth, level_count, format, usage, pool};
    if (const auto result = create_in_custody(call, asked, out, shared)) {
        return *result;
    }
    return created(
        call,
        real()->CreateVolumeTexture(width, height, depth, level_count, usage, format, pool, out, shared), out,
        {.shared = shared});
}

HRESULT Device::CreateCubeTexture(UINT edge, UINT level_count, DWORD usage, D3DFORMAT format, D3DPOOL pool,
                                  IDirect3DCubeTexture9** out, HANDLE* shared) noexcept {
    const Call call = LOSABLE_CALL(creation_in(pool));
    LOSABLE_ADMIT(call, out)
    const Description asked{Kind::cube_texture, edge, edge, 1, level_count, format, usage, pool};
    if (const auto result = create_in_custody(call, asked, out, shared)) {
        return *result;
    }
    return created(call, real()->CreateCubeTexture(edge, level_count, usage, format, pool, out, shared), out,
                   {.shared = shared});
}

HRESULT Device::CreateVertexBuffer(UINT size, DWORD usage, DWORD fvf, D3DPOOL pool,
                                   IDirect3DVertexBuffer9** out, HANDLE* shared) noexcept {
    const Call call = LOSABLE_CALL(creation_in(pool));
    LOSABLE_ADMIT(call, out)
    const Description asked{.kind = Kind::vertex_buffer,
                            .width = size,
                            .format = D3DFMT_VERTEXDATA,
                            .usage = usage,
                            .pool = pool,
                            .fvf = fvf};
    if (const auto result = create_in_custody(call, asked, out, shared)) {
        return *result;
    }
    return created(call, real()->CreateVertexBuffer(size, usage, fvf, pool, out, shared), out,
                   {.shared = shared});
}

HRESULT Device::CreateIndexBuffer(UINT size, DWORD usage, D3DFORMAT format, D3DPOOL pool,
                                  IDirect3DIndexBuffer9** out, HANDLE* shared) noexcept {
    const Call call = LOSABLE_CALL(creation_in(pool));
    LOSABLE_ADMIT(call, out)
    const Description asked{Kind::index_buffer, size, 1, 1, 1, format, usage, pool};
    if (const auto result = create_in_custody(call, asked, out, shared)) {
        return *result;
    }
    return created(call, real()->CreateIndexBuffer(size, usage, format, pool, out, shared), out,
                   {.shared = shared});
}

HRESULT Device::CreateRenderTarget(UINT width, UINT height, D3DFORMAT format, D3DMULTISAMPLE_TYPE samples,
                                   DWORD quality, BOOL lockable, IDirect3DSurface9** out,
                                   HANDLE* shared) noexcept {
    const Call call = LOSABLE_CALL(CallKind::create_in_video_memory);
    LOSABLE_ADMIT(call, out)
    const Description asked{Kind::render_target,   width,           height,  1,       1, format,
                            D3DUSAGE_RENDERTARGET, D3DPOOL_DEFAULT, samples, quality, 0, lockable != FALSE};
    if (const auto result = create_in_custody(call, asked, out, shared)) {
        return *result;
    }
    return created(call,
                   real()->CreateRenderTarget(width, height, format, samples, quality, lockable, out, shared),
                   out, {.shared = shared, .lockable_or_discard = lockable});
}

HRESULT Device::CreateRenderTargetEx(UINT width, UINT height, D3DFORMAT format, D3DMULTISAMPLE_TYPE samples,
                                     DWORD quality, BOOL lockable, IDirect3DSurface9** out, HANDLE* shared,
                                     DWORD usage) noexcept {
    const Call call = LOSABLE_CALL(CallKind::create_in_video_memory);
    LOSABLE_ADMIT(call, out)
    return created(
        call,
        real()->CreateRenderTargetEx(width, height, format, samples, quality, lockable, out, shared, usage),
        out, {.shared = shared, .lockable_or_discard = lockable});
}

HRESULT Device::CreateDepthStencilSurface(UINT width, UINT height, D3DFORMAT format,
                                          D3DMULTISAMPLE_TYPE samples, DWORD quality, BOOL discard,
                                          IDirect3DSurface9** out, HANDLE* shared) noexcept {
    const Call call = LOSABLE_CALL(CallKind::create_in_video_memory);
    LOSABLE_ADMIT(call, out)
    const Description asked{Kind::depth_stencil,   width,           height,  1,       1, format,
                            D3DUSAGE_DEPTHSTENCIL, D3DPOOL_DEFAULT, samples, quality, 0, discard != FALSE};
    if (const auto result = create_in_custody(call, asked, out, shared)) {
        return *result;
    }
    return created(
        call,
        real()->CreateDepthStencilSurface(width, height, format, samples, quality, discard, out, shared), out,
        {.shared = shared, .lockable_or_discard = discard});
}

HRESULT Device::CreateDepthStencilSurfaceEx(UINT width, UINT height, D3DFORMAT format,
                                            D3DMULTISAMPLE_TYPE samples, DWORD quality, BOOL discard,
                                            IDirect3DSurface9** out, HANDLE* shared, DWORD usage) noexcept {
    const Call call = LOSABLE_CALL(CallKind::create_in_video_memory);
    LOSABLE_ADMIT(call, out)
    return created(call,
                   real()->CreateDepthStencilSurfaceEx(width, height, format, samples, quality, discard, out,
                                                       shared, usage),
                   out, {.shared = shared, .lockable_or_discard = discard});
}

HRESULT Device::CreateOffscreenPlainSurface(UINT width, UINT height, D3DFORMAT format, D3DPOOL pool,
                                            IDirect3DSurface9** out, HANDLE* shared) noexcept {
    const Call call = LOSABLE_CALL(creation_in(pool));
    LOSABLE_ADMIT(call, out)
    const Description asked{Kind::offscreen_surface, width, height, 1, 1, format, 0, pool};
    if (const auto result = create_in_custody(call, asked, out, shared)) {
        return *result;
    }
    return created(call, real()->CreateOffscreenPlainSurface(width, height, format, pool, out, shared), out,
                   {.shared = shared});
}

HRESULT Device::CreateOffscreenPlainSurfaceEx(UINT width, UINT height, D3DFORMAT format, D3DPOOL pool,
                                              IDirect3DSurface9** out, HANDLE* shared, DWORD usage) noexcept {
    const Call call = LOSABLE_CALL(creation_in(pool));
    LOSABLE_ADMIT(call, out)
    return created(call,
                   real()->CreateOffscreenPlainSurfaceEx(width, height, format, pool, out, shared, usage),
                   out, {.shared = shared});
}

HRESULT Device::CreateAdditionalSwapChain(D3DPRESENT_PARAMETERS* parameters,
                                          IDirect3DSwapChain9** out) noexcept {
    const Call call = LOSABLE_CALL(CallKind::create_in_video_memory);
    LOSABLE_ADMIT(call, out)
    return created(call, real()->CreateAdditionalSwapChain(parameters, out), out, {});
}

HRESULT Device::CreateVertexDeclaration(const D3DVERTEXELEMENT9* elements,
                                        IDirect3DVertexDeclaration9** out) noexcept {
    const Call call = LOSABLE_CALL(CallKind::create);
    LOSABLE_ADMIT(call, out)
    return created(call, real()->CreateVertexDeclaration(elements, out), out, {.code = elements});
}

HRESULT Device::CreateVertexShader(const DWORD* code, IDirect3DVertexShader9** out) noexcept {
    const Call call = LOSABLE_CALL(CallKind::create);
    LOSABLE_ADMIT(call, out)
    return created(call, real()->CreateVertexShader(code, out), out, {.code = code});
}

HRESULT Device::CreatePixelShader(const DWORD* code, IDirect3DPixelShader9** out) noexcept {
    const Call call = LOSABLE_CALL(CallKind::create);
    LOSABLE_ADMIT(call, out)
    return created(call, real()->CreatePixelShader(code, out), out, {.code = code});
}

HRESULT Device::CreateQuery(D3DQUERYTYPE type, IDirect3DQuery9** out) noexcept {
    const Call call = LOSABLE_CALL(CallKind::create);
    LOSABLE_ADMIT(call, out)
    return created(call, real()->CreateQuery(type, out), out, {});
}

HRESULT Device::CreateStateBlock(D3DSTATEBLOCKTYPE type, IDirect3DStateBlock9** out) noexcept {
    const Call call = LOSABLE_CALL(CallKind::create);
    LOSABLE_ADMIT(call, out)
    const HRESULT result = created(call, real()->CreateStateBlock(type, out), out, {});
    if (SUCCEEDED(result)) {
        const Lock lock(parts_.mutex);
        static_cast<StateBlock*>(*out)->saved = SavedState(state_, type);
    }
    return result;
}

HRESULT Device::BeginStateBlock() noexcept {
    LOSABLE_ADMIT(LOSABLE_CALL(CallKind::other))
    const HRESULT result = real()->BeginStateBlock();
    if (SUCCEEDED(result)) {
        const Lock lock(parts_.mutex);
        recording_ = std::make_unique<StateMirror>();
        receiver_ = recording_.get();
    }
    return result;
}

HRESULT Device::EndStateBlock(IDirect3DStateBlock9** out) noexcept {
    const Call call = LOSABLE_CALL(CallKind::other);
    LOSABLE_ADMIT(call, out)
    const HRESULT result = created(call, real()->EndStateBlock(out), out, {});
    if (SUCCEEDED(result)) {
        const Lock lock(parts_.mutex);
        static_cast<StateBlock*>(*out)->saved = SavedState(*receiver_);
        receiver_ = &state_;
        recording_.reset();
    }
    return result;
}

HRESULT Device::GetSwapChain(UINT chain, IDirect3DSwapChain9** out) noexcept {
    const Call call = LOSABLE_CALL(CallKind::other);
    LOSABLE_ADMIT(call, out)
    return hand_out_bound(call, real()->GetSwapChain(chain, out), out, d3d9::slot::count);
}

HRESULT Device::GetBackBuffer(UINT chain, UINT buffer, D3DBACKBUFFER_TYPE type,
                              IDirect3DSurface9** out) noexcept {
    const Call call = LOSABLE_CALL(CallKind::other);
    LOSABLE_ADMIT(call, out)
    return hand_out_bound(call, real()->GetBackBuffer(chain, buffer, type, out), out, d3d9::slot::targets);
}

HRESULT Device::GetRenderTarget(DWORD target, IDirect3DSurface9** out) noexcept {
    const Call call = LOSABLE_CALL(CallKind::other);
    LOSABLE_ADMIT(call, out)
    return hand_out_bound(call, real()->GetRenderTarget(target, out), out, d3d9::slot::targets + target);
}

HRESULT Device::GetDepthStencilSurface(IDirect3DSurface9** out) noexcept {
    const Call call = LOSABLE_CALL(CallKind::other);
    LOSABLE_ADMIT(call, out)
    return hand_out_bound(call, real()->GetDepthStencilSurface(out), out, d3d9::slot::depth);
}

HRESULT Device::GetTexture(DWORD sampler, IDirect3DBaseTexture9** out) noexcept {
    const Call call = LOSABLE_CALL(CallKind::other);
    LOSABLE_ADMIT(call, out)
    return hand_out_bound(call, real()->GetTexture(sampler, out), out,
                          d3d9::slot::textures + d3d9::sampler_index(sampler));
}

HRESULT Device::GetStreamSource(UINT stream, IDirect3DVertexBuffer9** out, UINT* offset,
                                UINT* stride) noexcept {
    const Call call = LOSABLE_CALL(CallKind::other);
    LOSABLE_ADMIT(call, out)
    return hand_out_bound(call, real()->GetStreamSource(stream, out, offset, stride), out,
                          d3d9::slot::streams + stream);
}

HRESULT Device::GetIndices(IDirect3DIndexBuffer9** out) noexcept {
    const Call call = LOSABLE_CALL(CallKind::other);
    LOSABLE_ADMIT(call, out)
    return hand_out_bound(call, real()->GetIndices(out), out, d3d9::slot::indices);
}

HRESULT Device::GetVertexDeclaration(IDirect3DVertexDeclaration9** out) noexcept {
    const Call call = LOSABLE_CALL(CallKind::other);
    LOSABLE_ADMIT(call, out)
    return hand_out_bound(call, real()->GetVertexDeclaration(out), out, d3d9::slot::declaration);
}

HRESULT Device::GetVertexShader(IDirect3DVertexShader9** out) noexcept {
    const Call call = LOSABLE_CALL(CallKind::other);
    LOSABLE_ADMIT(call, out)
    return hand_out_bound(call, real()->GetVertexShader(out), out, d3d9::slot::vertex_shader);
}

HRESULT Device::GetPixelShader(IDirect3DPixelShader9** out) noexcept {
    const Call call = LOSABLE_CALL(CallKind::other);
    LOSABLE_ADMIT(call, out)
    return hand_out_bound(call, real()->GetPixelShader(out), out, d3d9::slot::pixel_shader);
}

} // namespace losable::proxy
