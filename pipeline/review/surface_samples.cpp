// A bake has no positions, so points are named by their triangles, their vertices or the level's own UVs.
#include "pipeline/review/surface_samples.h"

#include <glm/gtc/type_ptr.hpp>

#include "baker/math/sampler.h"
#include "baker/math/warps.h"
#include "baker/unwrap/uv_triangle.h"

namespace probekiln {
namespace {

constexpr std::uint32_t points_a_surface = 1024, most_primitives = 4096;

UvTriangle triangle_of(const pk_unwrap& unwrap, std::size_t first) {
  UvTriangle triangle{};
  for (int c = 0; c < 3; ++c)
    triangle.corners[c] = {unwrap.vertices[unwrap.indices[first + c]].uv[0],
                           unwrap.vertices[unwrap.indices[first + c]].uv[1]};
  return triangle;
}

std::vector<std::array<glm::vec3, 2>> sample_alike(const std::array<const pk::Bake*, 2>& bakes,
                                                   std::array<std::uint32_t, 2> surfaces) {
  std::vector<std::array<glm::vec3, 2>> samples;
  const auto light = [&](int side, glm::vec2 uv) {
    return to_glm(pk_bake_lightmap(bakes[side]->get(), surfaces[side], uv.x, uv.y, {}));
  };
  const auto has_own_uvs = [&](int side) {
    const pk_surface_info info = surface_info(*bakes[side], surfaces[side]);
    return info.page != PK_NO_PAGE && !(info.flags & PK_SURFACE_UNWRAPPED);
  };
  for (std::uint32_t i = 0; i < points_a_surface && has_own_uvs(0) && has_own_uvs(1); ++i)
    samples.push_back({light(0, Sampler(0, i).next2()), light(1, Sampler(0, i).next2())});
  for (std::uint32_t primitive = 0; primitive < most_primitives; ++primitive) {
    std::array<pk_unwrap, 2> unwraps{{{sizeof(pk_unwrap)}, {sizeof(pk_unwrap)}}};
    std::array<const float*, 2> vertices{};
    std::array<std::size_t, 2> counts{};
    for (int side = 0; side < 2; ++side) {
      pk_bake_unwrap(bakes[side]->get(), surfaces[side], primitive, &unwraps[side]);
      vertices[side] = pk_bake_vertex_light(bakes[side]->get(), surfaces[side], primitive, &counts[side]);
    }
    for (std::size_t i = 0; counts[0] == counts[1] && i < counts[0]; i += 1 + counts[0] / points_a_surface)
      samples.push_back({glm::make_vec3(vertices[0] + 4 * i), glm::make_vec3(vertices[1] + 4 * i)});
    float due = 0.5F;
    for (std::size_t first = 0;
         unwraps[0].index_count == unwraps[1].index_count && first < unwraps[0].index_count; first += 3) {
      const std::array triangles = {triangle_of(unwraps[0], first), triangle_of(unwraps[1], first)};
      due += std::min(triangles[1].area(), 1.0F) * points_a_surface;
      const int count = static_cast<int>(due);
      due -= static_cast<float>(count);
      for (int i = 0; i < count; ++i) {
        const glm::vec2 weights =
            sample_triangle(Sampler(0, static_cast<std::uint32_t>(samples.size())).next2());
        samples.push_back({light(0, triangles[0].at(weights)), light(1, triangles[1].at(weights))});
      }
    }
  }
  return samples;
}

}  // namespace

std::vector<std::array<glm::vec3, 2>> sample_surfaces(const std::array<const pk::Bake*, 2>& bakes,
                                                      std::array<std::uint32_t, 2> surfaces) {
  std::vector<std::array<glm::vec3, 2>> samples = sample_alike(bakes, surfaces);
  if (!samples.empty()) return samples;
  // Surfaces that are laid out in different ways share no points, so their means are compared.
  std::array<glm::vec3, 2> means{};
  for (int side = 0; side < 2; ++side) {
    samples = sample_alike({bakes[side], bakes[side]}, {surfaces[side], surfaces[side]});
    for (const auto& sample : samples) means[side] += sample[0] / static_cast<float>(samples.size());
  }
  std::ranges::fill(samples, means);
  return samples;
}

}  // namespace probekiln
