#pragma once

#include <losable/contents.hpp>

#include <glm/vec3.hpp>

#include <cstdint>
#include <span>
#include <vector>

// The demo's shapes and pictures, all computed, so that it needs no files. No Direct3D here.
namespace demo {

struct Vertex {
    glm::vec3 position;
    glm::vec3 normal;
    std::uint32_t colour;
    /// Texture coordinates. Flat textures use the first two.
    glm::vec3 texture;
};

template <class Index>
struct Mesh {
    std::vector<Vertex> vertices;
    std::vector<Index> indices;
};

/// Towards the sun.
[[nodiscard]] glm::vec3 sun_direction();

[[nodiscard]] Mesh<std::uint32_t> make_island();
[[nodiscard]] Mesh<std::uint16_t> make_knot();
[[nodiscard]] Mesh<std::uint16_t> make_columns();
/// Around the origin, with directions for texture coordinates.
[[nodiscard]] Mesh<std::uint16_t> make_dome();

inline constexpr std::uint32_t sea_side = 160;
[[nodiscard]] std::vector<std::uint16_t> make_sea_indices();
void shape_sea(std::span<Vertex> vertices, float time, glm::vec3 eye);

void paint_sky(const losable::Canvas& cube);
void paint_marble(const losable::Canvas& volume);
/// A square of grey noise, as A8R8G8B8.
[[nodiscard]] std::vector<std::uint32_t> make_grain(std::uint32_t side);

} // namespace demo
