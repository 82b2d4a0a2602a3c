#include "art.hpp"

#include <glm/glm.hpp>
#include <glm/gtc/noise.hpp>

#include <array>
#include <numbers>

namespace demo {
namespace {

using glm::vec2;
using glm::vec3;

constexpr float turn = 2 * std::numbers::pi_v<float>;
constexpr float plateau = 1.5F;

std::uint32_t pack(vec3 colour, float alpha = 1) {
    const glm::uvec4 bytes(glm::clamp(glm::vec4(colour, alpha), 0.F, 1.F) * 255.F + 0.5F);
    return bytes.a << 24 | bytes.r << 16 | bytes.g << 8 | bytes.b;
}

template <class Point>
float fractal(Point at, int octaves) {
    float sum = 0;
    float weight = 0.5F;
    for (int octave = 0; octave < octaves; ++octave, at *= 2.03F, weight /= 2) {
        sum += weight * glm::simplex(at);
    }
    return sum;
}

float fraction(std::uint32_t index, std::uint32_t count) {
    return static_cast<float>(index) / static_cast<float>(count - 1);
}

template <class Index>
void append_grid_indices(std::vector<Index>& indices, std::size_t first, std::uint32_t columns,
                         std::uint32_t rows) {
    for (std::uint32_t cell = 0; cell < columns * (rows - 1); ++cell) {
        for (const std::uint32_t corner : {0U, columns, 1U, 1U, columns, columns + 1}) {
            if (cell % columns != columns - 1) {
                indices.push_back(static_cast<Index>(first + cell + corner));
            }
        }
    }
}

/// Adds the surface `place(u, v)`, for u and v from 0 to 1. `dress` finishes each vertex.
template <class Index, class Place, class Dress>
void append_surface(Mesh<Index>& mesh, std::uint32_t columns, std::uint32_t rows, Place place, Dress dress) {
    append_grid_indices(mesh.indices, mesh.vertices.size(), columns, rows);
    for (std::uint32_t index = 0; index < columns * rows; ++index) {
        constexpr float step = 0.002F;
        const vec2 at(fraction(index % columns, columns), fraction(index / columns, rows));
        const vec3 position = place(at);
        const vec3 normal =
            glm::cross(place(at + vec2(0, step)) - position, place(at + vec2(step, 0)) - position);
        dress(mesh.vertices.emplace_back(
            Vertex{position, glm::normalize(normal + 1e-12F), 0xFFFFFFFF, position}));
    }
}

float land_height(vec2 at) {
    const float distance = glm::length(at);
    const float shore = 2.9F - distance * 0.36F + 1.3F * fractal(at * 0.13F, 5);
    const float peak =
        7 * glm::exp(-glm::dot(at - vec2(-9, 7), at - vec2(-9, 7)) / 26) * (1 + 0.6F * fractal(at * 0.2F, 5));
    return glm::mix(plateau, shore + peak, glm::smoothstep(3.6F, 6.5F, distance));
}

vec3 sky_colour(vec3 direction) {
    const float up = glm::max(direction.y, 0.F);
    const float to_sun = glm::max(glm::dot(direction, sun_direction()), 0.F);
    vec3 colour =
        glm::mix(vec3(0.98F, 0.66F, 0.48F), vec3(0.42F, 0.46F, 0.72F), glm::smoothstep(0.F, 0.24F, up));
    colour = glm::mix(colour, vec3(0.1F, 0.2F, 0.48F), glm::smoothstep(0.15F, 0.75F, up));
    const float cloud =
        glm::smoothstep(0.05F, 0.55F, fractal(vec2(direction.x, direction.z * 2) / (up + 0.16F) * 0.5F, 4));
    colour = glm::mix(colour, vec3(1, 0.74F, 0.66F), cloud * 0.65F * glm::smoothstep(0.02F, 0.15F, up));
    colour +=
        vec3(0.5F, 0.13F, 0.F) * glm::pow(to_sun, 30.F) + vec3(1, 0.5F, 0.4F) * glm::pow(to_sun, 1200.F);
    return glm::mix(colour, vec3(0.2F, 0.19F, 0.22F), glm::smoothstep(0.02F, 0.35F, -direction.y));
}

} // namespace

vec3 sun_direction() {
    return glm::normalize(vec3(0.27F, 0.1F, 1));
}

Mesh<std::uint32_t> make_island() {
    const auto place = [](vec2 at) { return at = (at - 0.5F) * 44.F, vec3(at.x, land_height(at), at.y); };
    const auto dress = [](Vertex& vertex) {
        const float height = vertex.position.y;
        vec3 colour = glm::mix(vec3(0.05F, 0.2F, 0.26F), vec3(0.95F, 0.84F, 0.62F),
                               glm::smoothstep(-1.8F, 0.1F, height));
        colour = glm::mix(colour, vec3(0.33F, 0.56F, 0.24F), glm::smoothstep(0.35F, 0.8F, height));
        const float rock =
            glm::smoothstep(0.86F, 0.68F, vertex.normal.y) * glm::smoothstep(0.F, 0.8F, height);
        vertex.colour = pack(glm::mix(colour, vec3(0.56F, 0.5F, 0.48F), rock));
        vertex.texture = vec3(vertex.position.x, vertex.position.z, 0) * 0.2F;
    };
    Mesh<std::uint32_t> mesh;
    append_surface(mesh, 180, 180, place, dress);
    return mesh;
}

Mesh<std::uint16_t> make_knot() {
    const auto spine = [](float along) {
        const float radius = 1 + 0.42F * glm::cos(3 * turn * along);
        return vec3(radius * glm::cos(2 * turn * along), radius * glm::sin(2 * turn * along),
                    0.5F * glm::sin(3 * turn * along));
    };
    const auto place = [&](vec2 at) {
        const vec3 ahead = glm::normalize(spine(at.y + 0.001F) - spine(at.y));
        const vec3 side = glm::normalize(glm::cross(ahead, vec3(0, 0, 1)));
        return spine(at.y) +
               0.25F * (side * glm::cos(turn * at.x) - glm::cross(ahead, side) * glm::sin(turn * at.x));
    };
    Mesh<std::uint16_t> mesh;
    append_surface(mesh, 24, 220, place, [](Vertex& vertex) { vertex.colour = pack({0.9F, 0.66F, 0.36F}); });
    return mesh;
}

Mesh<std::uint16_t> make_columns() {
    Mesh<std::uint16_t> mesh;
    for (std::uint32_t column = 0; column < 7; ++column) {
        const float angle = turn * fraction(column, 8) + 0.5F;
        const vec3 foot(3.2F * glm::cos(angle), plateau, 3.2F * glm::sin(angle));
        const float height = 1.5F + 0.55F * static_cast<float>(column * 3 % 4);
        const auto place = [&](vec2 at) {
            const float flare = glm::smoothstep(0.14F, 0.08F, at.y) + glm::smoothstep(0.84F, 0.9F, at.y);
            const float radius = (0.22F + 0.1F * flare) * (at.y > 0.99F ? 0.F : 1.F);
            return foot + vec3(radius * glm::cos(turn * at.x), height * glm::min(at.y, 0.96F),
                               radius * glm::sin(turn * at.x));
        };
        append_surface(mesh, 20, 40, place, [](Vertex& vertex) { vertex.texture *= 0.5F; });
    }
    return mesh;
}

Mesh<std::uint16_t> make_dome() {
    const auto place = [](vec2 at) {
        const float ring = glm::sin(at.y * turn / 2);
        return 400.F *
               vec3(ring * glm::cos(turn * at.x), glm::cos(at.y * turn / 2), ring * glm::sin(turn * at.x));
    };
    Mesh<std::uint16_t> mesh;
    append_surface(mesh, 24, 13, place, [](Vertex&) {});
    return mesh;
}

std::vector<std::uint16_t> make_sea_indices() {
    std::vector<std::uint16_t> indices;
    append_grid_indices(indices, 0, sea_side, sea_side);
    return indices;
}

void shape_sea(std::span<Vertex> vertices, float time, vec3 eye) {
    constexpr std::array waves{vec2(0.9F, 1.3F), vec2(-1.7F, 0.8F), vec2(0.3F, -2.9F), vec2(2.3F, 2.6F)};
    for (std::uint32_t index = 0; index < vertices.size(); ++index) {
        // Cells grow towards the horizon.
        const vec2 even =
            vec2(fraction(index % sea_side, sea_side), fraction(index / sea_side, sea_side)) * 2.F - 1.F;
        const vec2 at = even * (22.F + 250.F * glm::pow(glm::abs(even), vec2(7)));
        const float calm = 1 / (1 + glm::dot(at, at) / 900);
        vec2 slope(0);
        for (const vec2 wave : waves) {
            slope += glm::normalize(wave) * 0.035F * calm *
                     glm::cos(glm::dot(wave, at) + time * glm::length(wave));
        }
        const vec3 position(at.x, 0, at.y);
        const vec3 normal = glm::normalize(vec3(slope.x, 1, slope.y));
        const vec3 view = glm::normalize(position - eye);
        const float glance = glm::pow(1 - glm::abs(glm::dot(view, normal)), 2.5F);
        vertices[index] = {position, normal, pack({0.88F, 0.9F, 1}, 0.22F + 0.78F * glance),
                           glm::reflect(view, normal)};
    }
}

void paint_sky(const losable::Canvas& cube) {
    for (std::uint32_t face = 0; face < 6; ++face) {
        const losable::Mapping image = cube.level(0, face);
        for (std::uint32_t y = 0; y < image.height; ++y) {
            for (std::uint32_t x = 0; x < image.width; ++x) {
                const float s = 2 * fraction(x, image.width) - 1;
                const float t = 2 * fraction(y, image.height) - 1;
                const std::array<vec3, 6> rays{
                    {{1, -t, -s}, {-1, -t, s}, {s, 1, t}, {s, -1, -t}, {s, -t, 1}, {-s, -t, -1}}};
                image.row<std::uint32_t>(y)[x] = pack(sky_colour(glm::normalize(rays.at(face))));
            }
        }
    }
}

void paint_marble(const losable::Canvas& volume) {
    const losable::Mapping image = volume.level();
    for (std::uint32_t row = 0; row < image.height * image.depth; ++row) {
        for (std::uint32_t x = 0; x < image.width; ++x) {
            const vec3 at = vec3(x, row % image.height, row / image.height) / static_cast<float>(image.width);
            const float vein =
                glm::pow(1 - glm::abs(glm::sin(9 * (at.x + at.y) + 5 * fractal(at * 2.F, 3))), 3.F);
            image.row<std::uint32_t>(row % image.height, row / image.height)[x] =
                pack(glm::mix(vec3(1, 0.97F, 0.94F), vec3(0.55F, 0.5F, 0.56F), vein));
        }
    }
}

std::vector<std::uint32_t> make_grain(std::uint32_t side) {
    std::vector<std::uint32_t> pixels;
    pixels.reserve(std::size_t{side} * side);
    for (std::uint32_t index = 0; index < side * side; ++index) {
        pixels.push_back(pack(vec3(0.88F + 0.16F * fractal(vec2(index % side, index / side) * 0.07F, 4))));
    }
    return pixels;
}

} // namespace demo
