#pragma once

#include "art.hpp"

#include <losable/d3d11.hpp>

/// A knot over a polished floor at dusk. Nothing in it knows that a device can be removed.
class Scene {
public:
    explicit Scene(losable::d3d11::Device& device);

    void draw(ID3D11DeviceContext& context, float seconds);

private:
    void bind_once(ID3D11DeviceContext& context) const;
    void draw_part(ID3D11DeviceContext& context, art::Part part, art::Vector place, float size, float angle,
                   float up);
    void draw_objects(ID3D11DeviceContext& context, float seconds, float up);

    losable::d3d11::Device& device_;
    const art::Meshes meshes_ = art::make_meshes();
    losable::d3d11::VertexBuffer vertices_;
    losable::d3d11::IndexBuffer indices_;
    losable::d3d11::ConstantBuffer placement_;
    losable::d3d11::InputLayout layout_;
    losable::d3d11::VertexShader place_;
    losable::d3d11::PixelShader shade_sky_, shade_gold_, shade_marble_, shade_floor_;
    losable::d3d11::ShaderResourceView sky_, marble_, tiles_;
    losable::d3d11::SamplerState smooth_;
    losable::d3d11::BlendState over_;
    losable::d3d11::RasterizerState both_sides_;
    losable::d3d11::Texture colour_;
    losable::d3d11::RenderTargetView colour_view_;
    losable::d3d11::DepthStencilView depth_view_;
};
