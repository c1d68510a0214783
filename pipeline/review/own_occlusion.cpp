// Draws each triangle into the page. A texel of a gutter takes the nearest triangle's edge.
#include "pipeline/review/own_occlusion.h"

#include <map>

#include "baker/math/warps.h"
#include "baker/scene/materials/textures.h"

namespace probekiln {
namespace {

constexpr int samples_a_side = 4;
constexpr float gutter = 2;  // In texels.

struct OwnTexel {
  float distance = gutter, occlusion = 1;
};

// The weights of a point, or of one on the edge that is toward it.
glm::vec2 within_triangle(glm::vec2 weights) {
  const glm::vec3 all = glm::max(glm::vec3(weights, 1 - weights.x - weights.y), 0.0F);
  return glm::vec2(all) / (all.x + all.y + all.z);
}

void draw_triangle(const Scene& scene, const Mesh& mesh, std::uint32_t triangle, const NodeOcclusion& node,
                   int side, std::vector<OwnTexel>& texels) {
  std::array<glm::vec2, 3> corners{};
  for (int i = 0; i < 3; ++i)
    corners[i] = (mesh.lightmap_uvs[mesh.triangles[triangle][i]] * glm::vec2(node.scale[0], node.scale[1]) +
                  glm::vec2(node.offset[0], node.offset[1])) *
                 static_cast<float>(side);
  const glm::mat2 edges(corners[1] - corners[0], corners[2] - corners[0]);
  if (!(std::abs(glm::determinant(edges)) > 1e-12F)) return;
  const glm::mat2 to_weights = glm::inverse(edges);
  const auto in_page = [side](glm::vec2 at) {
    return glm::ivec2(glm::clamp(at, 0.0F, static_cast<float>(side - 1)));
  };
  const glm::ivec2 low = in_page(glm::min(corners[0], glm::min(corners[1], corners[2])) - gutter),
                   high = in_page(glm::max(corners[0], glm::max(corners[1], corners[2])) + gutter);
  const Material& material = scene.materials[mesh.material];
  for (int y = low.y; y <= high.y; ++y) {
    for (int x = low.x; x <= high.x; ++x) {
      const auto weights_at = [&](glm::vec2 within) {
        return within_triangle(to_weights * (glm::vec2(glm::ivec2(x, y)) + within - corners[0]));
      };
      const float distance =
          glm::distance(corners[0] + edges * weights_at(glm::vec2(0.5F)), glm::vec2(glm::ivec2(x, y)) + 0.5F);
      OwnTexel& texel = texels[static_cast<std::size_t>(y) * side + x];
      if (!(distance < texel.distance)) continue;
      float sum = 0;
      for (int i = 0; i < samples_a_side * samples_a_side; ++i) {
        const glm::vec2 within =
            (glm::vec2(glm::ivec2(i % samples_a_side, i / samples_a_side)) + 0.5F) / float{samples_a_side};
        sum += MeshPoint(scene, mesh, triangle, weights_at(within)).sample(material.occlusion_texture).r;
      }
      texel = {distance,
               glm::mix(1.0F, sum / (samples_a_side * samples_a_side), material.occlusion_strength)};
    }
  }
}

}  // namespace

void add_own_occlusion(const Scene& scene, std::span<const NodeOcclusion> nodes, std::uint32_t number,
                       Image& page) {
  std::map<std::uint32_t, const NodeOcclusion*> on_page;
  for (const NodeOcclusion& node : nodes) {
    if (node.page == number) on_page[node.node] = &node;
  }
  std::vector<OwnTexel> texels(page.texels.size());
  for (const Instance& instance : scene.instances) {
    const auto node = on_page.find(scene.nodes[instance.node].file_index);
    const Mesh& mesh = scene.meshes[instance.mesh];
    if (node == on_page.end() || mesh.lightmap_uvs.empty() || mesh.lightmap_uv_set != node->second->uv_set)
      continue;
    for (std::uint32_t triangle = 0; triangle < mesh.triangles.size(); ++triangle)
      draw_triangle(scene, mesh, triangle, *node->second, page.width, texels);
  }
  for (std::size_t i = 0; i < texels.size(); ++i)
    page.texels[i] = glm::round(glm::vec4(page.texels[i]) * texels[i].occlusion);
}

}  // namespace probekiln
