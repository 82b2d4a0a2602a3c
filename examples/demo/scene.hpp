#pragma once

#include "art.hpp"

#include <losable/d3d9.hpp>

namespace demo {

using namespace losable::d3d9;

/// An island at sunset. Nothing in it knows that a device can be lost.
class Scene {
public:
    explicit Scene(Device& device);
    Scene(const Scene&) = delete;
    Scene& operator=(const Scene&) = delete;

    void draw(IDirect3DDevice9& frame, float time);

private:
    struct Model {
        VertexBuffer vertices;
        IndexBuffer indices;
        UINT triangles = 0;

        void draw(IDirect3DDevice9& frame) const;
    };

    template <class Index>
    Model make_model(const char* name, const Mesh<Index>& mesh);
    void make_targets();
    void draw_land(IDirect3DDevice9& frame) const;
    void draw_map(IDirect3DDevice9& frame) const;
    void draw_world(IDirect3DDevice9& frame, float time);
    void compose(IDirect3DDevice9& frame) const;

    Device& device_;
    Model island_, columns_, knot_, dome_, sea_;
    Texture grain_;
    VolumeTexture marble_;
    CubeTexture sky_;
    RenderTarget smooth_colour_;
    DepthStencil smooth_depth_;
    Texture picture_;
    DepthStencil map_depth_;
    Texture map_;
    PixelShader vignette_;
    StateBlock lit_, unlit_, translucent_;
};

} // namespace demo
