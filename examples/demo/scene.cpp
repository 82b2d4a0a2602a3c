#include "scene.hpp"

#include "support/shader.hpp"

#include <glm/gtc/matrix_transform.hpp>

#include <array>
#include <bit>

namespace demo {
namespace {

using glm::mat4;
using glm::vec3;

constexpr DWORD vertex_format =
    D3DFVF_XYZ | D3DFVF_NORMAL | D3DFVF_DIFFUSE | D3DFVF_TEX1 | D3DFVF_TEXCOORDSIZE3(0);
constexpr D3DCOLOR deep_water = 0xFF0D3342;

constexpr const char* vignette_source = R"(
    float4 main(float2 at : TEXCOORD0) : COLOR {
        float2 away = at - 0.5;
        return float4(0.02, 0.0, 0.06, 0.45 * dot(away, away));
    })";

void set_transform(IDirect3DDevice9& frame, D3DTRANSFORMSTATETYPE type, const mat4& matrix) {
    const auto converted = std::bit_cast<D3DMATRIX>(matrix);
    frame.SetTransform(type, &converted);
}

void set_standing_state(IDirect3DDevice9& device) {
    const auto add_light = [&](DWORD index, vec3 towards, D3DCOLORVALUE colour) {
        D3DLIGHT9 light{};
        light.Type = D3DLIGHT_DIRECTIONAL;
        light.Diffuse = colour;
        light.Direction = std::bit_cast<D3DVECTOR>(-glm::normalize(towards));
        device.SetLight(index, &light);
        device.LightEnable(index, TRUE);
    };
    add_light(0, sun_direction() + vec3(0.5F, 0.4F, -0.4F), {1.15F, 0.8F, 0.52F, 1});
    add_light(1, {-0.3F, 0.6F, -1}, {0.34F, 0.34F, 0.48F, 1});
    device.SetRenderState(D3DRS_AMBIENT, 0xFF302C40);
    device.SetRenderState(D3DRS_AMBIENTMATERIALSOURCE, D3DMCS_COLOR1);
    device.SetRenderState(D3DRS_CULLMODE, D3DCULL_NONE);
    for (const auto filter : {D3DSAMP_MINFILTER, D3DSAMP_MAGFILTER, D3DSAMP_MIPFILTER}) {
        device.SetSamplerState(0, filter, D3DTEXF_LINEAR);
    }
    for (const auto axis : {D3DSAMP_ADDRESSU, D3DSAMP_ADDRESSV, D3DSAMP_ADDRESSW}) {
        device.SetSamplerState(0, axis, D3DTADDRESS_MIRROR);
    }
    device.SetTextureStageState(0, D3DTSS_ALPHAOP, D3DTOP_SELECTARG2);
}

StateBlock record_shading(Device& device, const char* name, BOOL lit, BOOL blended) {
    return *StateBlock::record(device, name, [=](IDirect3DDevice9& recorder) {
        recorder.SetRenderState(D3DRS_LIGHTING, lit);
        recorder.SetRenderState(D3DRS_ALPHABLENDENABLE, blended);
        recorder.SetRenderState(D3DRS_SRCBLEND, D3DBLEND_SRCALPHA);
        recorder.SetRenderState(D3DRS_DESTBLEND, D3DBLEND_INVSRCALPHA);
    });
}

void draw_rectangle(IDirect3DDevice9& frame, IDirect3DTexture9* texture, glm::vec2 corner, glm::vec2 size) {
    struct Corner {
        glm::vec4 position;
        glm::vec2 texture;
    };
    std::array<Corner, 4> corners{};
    for (unsigned index = 0; index < corners.size(); ++index) {
        const glm::vec2 along(index % 2, index / 2);
        corners.at(index) = {glm::vec4(corner + along * size - 0.5F, 0, 1), along};
    }
    frame.SetTexture(0, texture);
    frame.SetFVF(D3DFVF_XYZRHW | D3DFVF_TEX1);
    frame.DrawPrimitiveUP(D3DPT_TRIANGLESTRIP, 2, corners.data(), sizeof(Corner));
}

glm::vec2 to_vector(Size size) {
    return {size.width, size.height};
}

} // namespace

Scene::Scene(Device& device) : device_(device) {
    // Kept: the library holds one copy.
    island_ = make_model("island", make_island());
    columns_ = make_model("columns", make_columns());
    knot_ = make_model("knot", make_knot());
    dome_ = make_model("dome", make_dome());
    grain_ = *Texture::create(device, {.name = "grain", .size = {256, 256}, .usage = D3DUSAGE_AUTOGENMIPMAP},
                              make_grain(256));
    sky_ = *CubeTexture::create(device, {.name = "sky", .edge = 384});
    std::vector<std::byte> painted(static_cast<std::size_t>(sky_.layout().bytes()));
    paint_sky({sky_.layout(), painted});
    (void)sky_.update(painted);

    // Reloaded: computed again when it is needed.
    marble_ = *VolumeTexture::create(device, {.name = "marble", .size = {32, 32}, .depth = 32},
                                     Reload{paint_marble});

    // Transient: rewritten every frame.
    const std::vector<std::uint16_t> sea_indices = make_sea_indices();
    sea_ = {*VertexBuffer::create(device, {.name = "sea", .bytes = sizeof(Vertex) * sea_side * sea_side},
                                  Transient{}),
            *IndexBuffer::create(device, {.name = "sea"}, sea_indices),
            static_cast<UINT>(sea_indices.size() / 3)};

    vignette_ = *PixelShader::create(device, "vignette", support::compile_shader(vignette_source, "ps_2_0"));
    lit_ = record_shading(device, "lit", TRUE, FALSE);
    unlit_ = record_shading(device, "unlit", FALSE, FALSE);
    translucent_ = record_shading(device, "translucent", FALSE, TRUE);
    make_targets();

    // Set once, here, and never again.
    set_standing_state(*device.get());
}

template <class Index>
Scene::Model Scene::make_model(const char* name, const Mesh<Index>& mesh) {
    return {*VertexBuffer::create(device_, {.name = name}, mesh.vertices),
            *IndexBuffer::create(device_, {.name = name}, mesh.indices),
            static_cast<UINT>(mesh.indices.size() / 3)};
}

void Scene::make_targets() {
    constexpr D3DMULTISAMPLE_TYPE samples = D3DMULTISAMPLE_4_SAMPLES;
    constexpr BackBufferScale whole{1};
    constexpr BackBufferScale corner{0.2F};
    smooth_colour_ =
        *RenderTarget::create(device_, {.name = "scene", .size = whole, .multisample = samples}, Transient{});
    smooth_depth_ = *DepthStencil::create(device_, {.name = "scene", .size = whole, .multisample = samples});
    picture_ = *Texture::create(device_, {.name = "picture", .size = whole, .usage = D3DUSAGE_RENDERTARGET},
                                Transient{});

    // Redrawn: drawn once, and again only when its pixels are gone.
    map_depth_ = *DepthStencil::create(device_, {.name = "map", .size = corner});
    map_ = *Texture::create(device_, {.name = "map", .size = corner, .usage = D3DUSAGE_RENDERTARGET},
                            Redraw{[this](IDirect3DDevice9& frame) { draw_map(frame); }});
}

void Scene::Model::draw(IDirect3DDevice9& frame) const {
    frame.SetFVF(vertex_format);
    frame.SetStreamSource(0, vertices.get(), 0, sizeof(Vertex));
    frame.SetIndices(indices.get());
    frame.DrawIndexedPrimitive(D3DPT_TRIANGLELIST, 0, 0, vertices.size() / sizeof(Vertex), 0, triangles);
}

void Scene::draw_land(IDirect3DDevice9& frame) const {
    frame.SetTexture(0, grain_.get());
    island_.draw(frame);
    frame.SetTexture(0, marble_.get());
    columns_.draw(frame);
}

void Scene::draw_map(IDirect3DDevice9& frame) const {
    set_standing_state(frame); // A Redraw callback starts from default state.
    frame.SetDepthStencilSurface(map_depth_.get());
    frame.SetRenderState(D3DRS_ZENABLE, D3DZB_TRUE);
    frame.Clear(0, nullptr, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER, deep_water, 1, 0);
    const glm::vec2 size = to_vector(map_depth_.size());
    const float half_width = 15 * size.x / size.y;
    set_transform(frame, D3DTS_VIEW, glm::lookAtLH(vec3(0, 20, 2), vec3(0, 0, 2), vec3(0, 0, 1)));
    set_transform(frame, D3DTS_PROJECTION, glm::orthoLH_ZO(-half_width, half_width, -15.F, 15.F, 1.F, 21.5F));
    draw_land(frame);
}

void Scene::draw_world(IDirect3DDevice9& frame, float time) {
    const float orbit = 0.25F * glm::sin(time * 0.2F);
    const vec3 eye(19 * glm::sin(orbit), 4.4F, -19 * glm::cos(orbit));
    const glm::vec2 size = to_vector(picture_.size());
    const mat4 view = glm::lookAtLH(eye, vec3(-1, 2.7F, 0), vec3(0, 1, 0));
    set_transform(frame, D3DTS_VIEW, view);
    set_transform(frame, D3DTS_PROJECTION, glm::perspectiveLH_ZO(0.72F, size.x / size.y, 1.F, 600.F));
    frame.Clear(0, nullptr, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER, deep_water, 1, 0);

    (void)unlit_.apply();
    frame.SetTexture(0, sky_.get());
    dome_.draw(frame);

    set_transform(frame, D3DTS_WORLD,
                  glm::rotate(glm::translate(mat4(1), vec3(0, 4.3F, 0)), time * 0.5F, vec3(0, 1, 0)));
    set_transform(frame, D3DTS_TEXTURE0, mat4(glm::transpose(glm::mat3(view))));
    frame.SetTextureStageState(0, D3DTSS_TEXCOORDINDEX, D3DTSS_TCI_CAMERASPACEREFLECTIONVECTOR);
    frame.SetTextureStageState(0, D3DTSS_TEXTURETRANSFORMFLAGS, D3DTTFF_COUNT3);
    frame.SetTextureStageState(0, D3DTSS_COLOROP, D3DTOP_MODULATE2X);
    knot_.draw(frame);
    frame.SetTextureStageState(0, D3DTSS_TEXCOORDINDEX, 0);
    frame.SetTextureStageState(0, D3DTSS_TEXTURETRANSFORMFLAGS, D3DTTFF_DISABLE);
    frame.SetTextureStageState(0, D3DTSS_COLOROP, D3DTOP_MODULATE);
    set_transform(frame, D3DTS_WORLD, mat4(1));

    (void)lit_.apply();
    draw_land(frame);

    if (auto lock = sea_.vertices.lock(0, losable::to_end, WriteMode::discard)) {
        shape_sea(lock->as<Vertex>(), time, eye);
    }
    (void)translucent_.apply();
    frame.SetTexture(0, sky_.get());
    sea_.draw(frame);
}

void Scene::compose(IDirect3DDevice9& frame) const {
    const glm::vec2 size = to_vector(picture_.size());
    const glm::vec2 map_size = to_vector(map_.size());
    const glm::vec2 map_corner = size - map_size - 16.F;
    (void)unlit_.apply();
    draw_rectangle(frame, picture_.get(), {0, 0}, size);
    (void)translucent_.apply();
    frame.SetPixelShader(vignette_.get());
    draw_rectangle(frame, nullptr, {0, 0}, size);
    frame.SetPixelShader(nullptr);
    (void)unlit_.apply();
    draw_rectangle(frame, grain_.get(), map_corner - 2.F, map_size + 4.F);
    draw_rectangle(frame, map_.get(), map_corner, map_size);
}

void Scene::draw(IDirect3DDevice9& frame, float time) {
    IDirect3DSurface9* back_buffer = nullptr;
    if (FAILED(frame.GetRenderTarget(0, &back_buffer))) {
        return;
    }
    frame.SetRenderTarget(0, smooth_colour_.get());
    frame.SetDepthStencilSurface(smooth_depth_.get());
    frame.SetRenderState(D3DRS_ZENABLE, D3DZB_TRUE);
    draw_world(frame, time);

    frame.SetRenderTarget(0, back_buffer);
    back_buffer->Release();
    frame.SetDepthStencilSurface(nullptr);
    frame.SetRenderState(D3DRS_ZENABLE, D3DZB_FALSE);
    frame.StretchRect(smooth_colour_.get(), nullptr, picture_.surface(), nullptr, D3DTEXF_NONE);
    compose(frame);
}

} // namespace demo
