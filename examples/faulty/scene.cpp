#include "faulty/scene.hpp"

#include <array>
#include <cstring>

namespace faulty {
namespace {

constexpr UINT texture_size = 16;

struct Vertex {
    float x, y, z, w, u, v;
};

void write_checks(IDirect3DTexture9& texture, D3DCOLOR colour) {
    D3DLOCKED_RECT locked{};
    if (FAILED(texture.LockRect(0, &locked, nullptr, 0))) {
        return;
    }
    for (UINT y = 0; y < texture_size; ++y) {
        auto* row = reinterpret_cast<D3DCOLOR*>(static_cast<char*>(locked.pBits) +
                                                static_cast<std::size_t>(y) * locked.Pitch);
        for (UINT x = 0; x < texture_size; ++x) {
            row[x] = (x / 4 + y / 4) % 2 == 0 ? colour : 0xFFFFFFFF;
        }
    }
    texture.UnlockRect(0);
}

template <class Buffer, class Data>
void write_buffer(Buffer& buffer, UINT index, const Data& data) {
    if (void* locked = nullptr; SUCCEEDED(buffer.Lock(index * sizeof data, sizeof data, &locked, 0))) {
        std::memcpy(locked, &data, sizeof data);
        buffer.Unlock();
    }
}

ComPtr<IDirect3DTexture9> make_texture(IDirect3DDevice9& device, D3DPOOL pool, DWORD usage = 0) {
    ComPtr<IDirect3DTexture9> texture;
    device.CreateTexture(texture_size, texture_size, 1, usage, D3DFMT_A8R8G8B8, pool, &texture, nullptr);
    return texture;
}

} // namespace

Scene::Scene(IDirect3DDevice9& device)
    : device_(device), managed_texture_(make_texture(device, D3DPOOL_MANAGED)),
      staging_texture_(make_texture(device, D3DPOOL_SYSTEMMEM)) {
    write_checks(*managed_texture_.Get(), 0xFFD03020);
    write_checks(*staging_texture_.Get(), 0xFF20A040);
    device.CreateIndexBuffer(12, 0, D3DFMT_INDEX16, D3DPOOL_MANAGED, &indices_, nullptr);
    write_buffer(*indices_.Get(), 0, std::array<WORD, 6>{0, 1, 2, 2, 1, 3});
    constexpr D3DVERTEXELEMENT9 elements[] = {{0, 0, D3DDECLTYPE_FLOAT4, 0, D3DDECLUSAGE_POSITIONT, 0},
                                              {0, 16, D3DDECLTYPE_FLOAT2, 0, D3DDECLUSAGE_TEXCOORD, 0},
                                              D3DDECL_END()};
    device.CreateVertexDeclaration(elements, &declaration_);
    constexpr DWORD output_constant[] = {0xFFFF0200, 0x02000001, 0x800F0800, 0xA0E40000,
                                         0x0000FFFF}; // mov oC0, c0
    device.CreatePixelShader(output_constant, &shader_);
    create_default_pool();
    fill_default_pool();
    paint();
    set_state();
}

void Scene::release_default_pool() {
    uploaded_texture.Reset();
    dynamic_texture_.Reset();
    target_.Reset();
    vertices.Reset();
    tint.Reset();
}

void Scene::create_default_pool() {
    uploaded_texture = make_texture(device_, D3DPOOL_DEFAULT);
    dynamic_texture_ = make_texture(device_, D3DPOOL_DEFAULT, D3DUSAGE_DYNAMIC);
    target_ = make_texture(device_, D3DPOOL_DEFAULT, D3DUSAGE_RENDERTARGET);
    device_.CreateVertexBuffer(sizeof(Vertex) * 4 * tile_count, D3DUSAGE_WRITEONLY, 0, D3DPOOL_DEFAULT,
                               &vertices, nullptr);
    device_.BeginStateBlock();
    device_.SetRenderState(D3DRS_TEXTUREFACTOR, 0xFF80FFFF);
    device_.SetTextureStageState(0, D3DTSS_COLORARG2, D3DTA_TFACTOR);
    device_.SetTexture(0, uploaded_texture.Get());
    device_.EndStateBlock(&tint);
}

void Scene::fill_default_pool() {
    staging_texture_->AddDirtyRect(nullptr);
    device_.UpdateTexture(staging_texture_.Get(), uploaded_texture.Get());
    write_checks(*dynamic_texture_.Get(), 0xFF2050D0);
    for (UINT tile = 0; tile < tile_count; ++tile) {
        const float left = static_cast<float>(tile * tile_size) - 0.5F;
        const float right = left + tile_size;
        const float bottom = tile_size - 0.5F;
        write_buffer(*vertices.Get(), tile,
                     std::array<Vertex, 4>{{{left, -0.5F, 0, 1, 0, 0},
                                            {right, -0.5F, 0, 1, 1, 0},
                                            {left, bottom, 0, 1, 0, 1},
                                            {right, bottom, 0, 1, 1, 1}}});
    }
}

void Scene::paint() {
    ComPtr<IDirect3DSurface9> surface;
    target_->GetSurfaceLevel(0, &surface);
    device_.ColorFill(surface.Get(), nullptr, 0xFFF0B020);
}

void Scene::set_state() {
    constexpr float violet[] = {0.6F, 0.2F, 0.8F, 1};
    device_.SetPixelShaderConstantF(0, violet, 1);
    device_.SetVertexDeclaration(declaration_.Get());
    device_.SetStreamSource(0, vertices.Get(), 0, sizeof(Vertex));
    device_.SetIndices(indices_.Get());
    device_.SetSamplerState(0, D3DSAMP_MAGFILTER, D3DTEXF_LINEAR);
}

void Scene::draw_tile(Tile tile, IDirect3DTexture9* texture) {
    if (texture != nullptr) {
        device_.SetTexture(0, texture);
    }
    device_.DrawIndexedPrimitive(D3DPT_TRIANGLELIST, static_cast<INT>(tile * 4), 0, 4, 0, 2);
}

void Scene::draw() {
    device_.Clear(0, nullptr, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER, 0xFF202830, 1, 0);
    device_.BeginScene();
    draw_tile(managed, managed_texture_.Get());
    draw_tile(uploaded, uploaded_texture.Get());
    draw_tile(dynamic, dynamic_texture_.Get());
    draw_tile(painted, target_.Get());
    device_.SetPixelShader(shader_.Get());
    draw_tile(shaded, nullptr);
    device_.SetPixelShader(nullptr);
    tint->Apply();
    draw_tile(recorded, nullptr);
    device_.SetTextureStageState(0, D3DTSS_COLORARG2, D3DTA_CURRENT);
    device_.EndScene();
}

} // namespace faulty
