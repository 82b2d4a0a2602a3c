#include <losable/d3d11/textures.hpp>

#include "d3d11/stored_resource.hpp"

namespace losable::d3d11 {
namespace {

template <class Desc>
Recipe texture_recipe(Kind kind, const Desc& desc, Extent size, UINT layers) {
    Recipe recipe = recipe_of(kind, desc, size);
    recipe.description.format = desc.format;
    recipe.description.levels = desc.levels;
    recipe.description.layers = layers;
    return recipe;
}

template <class Public, class Desc>
Result<Public> create_image(Device& device, const Desc& desc, const Recipe& recipe, Contents contents,
                            Site site, const SwapChain* chain = nullptr) {
    return core::as_public<Public>(
        create_stored(device, {desc.name, desc.depends_on, site}, recipe, std::move(contents), chain));
}

} // namespace

Result<Texture> Texture::create(Device& device, const TextureDesc& desc, Contents contents, Site site) {
    Recipe recipe = texture_recipe(Kind::texture, desc, desc.size, desc.layers);
    recipe.description.multisample = desc.multisample;
    return create_image<Texture>(device, desc, recipe, std::move(contents), site, desc.swap_chain);
}

Result<Texture> Texture::load(Device& device, const Label& label, Loader<ID3D11Texture2D> loader) {
    return load_as<Texture>(device, label, Kind::texture, std::move(loader));
}

Result<Texture1D> Texture1D::create(Device& device, const Texture1DDesc& desc, Contents contents, Site site) {
    return create_image<Texture1D>(device, desc,
                                   texture_recipe(Kind::texture_1d, desc, {desc.width, 1}, desc.layers),
                                   std::move(contents), site);
}

Result<Texture1D> Texture1D::load(Device& device, const Label& label, Loader<ID3D11Texture1D> loader) {
    return load_as<Texture1D>(device, label, Kind::texture_1d, std::move(loader));
}

Result<CubeTexture> CubeTexture::create(Device& device, const CubeTextureDesc& desc, Contents contents,
                                        Site site) {
    Recipe recipe = texture_recipe(Kind::cube_texture, desc, {desc.edge, desc.edge},
                                   std::min(desc.cubes, to_end / 6) * 6);
    recipe.description.misc |= D3D11_RESOURCE_MISC_TEXTURECUBE;
    return create_image<CubeTexture>(device, desc, recipe, std::move(contents), site);
}

Result<CubeTexture> CubeTexture::load(Device& device, const Label& label, Loader<ID3D11Texture2D> loader) {
    return load_as<CubeTexture>(device, label, Kind::cube_texture, std::move(loader));
}

Result<VolumeTexture> VolumeTexture::create(Device& device, const VolumeTextureDesc& desc, Contents contents,
                                            Site site) {
    Recipe recipe = texture_recipe(Kind::volume_texture, desc, desc.size, 1);
    recipe.description.depth = desc.depth;
    return create_image<VolumeTexture>(device, desc, recipe, std::move(contents), site);
}

Result<VolumeTexture> VolumeTexture::load(Device& device, const Label& label,
                                          Loader<ID3D11Texture3D> loader) {
    return load_as<VolumeTexture>(device, label, Kind::volume_texture, std::move(loader));
}

} // namespace losable::d3d11
