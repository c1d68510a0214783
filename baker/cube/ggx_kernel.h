// The inner loop of prefiltering, vectorised for whatever processor it runs on.
#pragma once

#include <array>
#include <glm/vec3.hpp>
#include <span>

namespace probekiln {

// A patch of the sphere, taken as a point.
struct LightCluster {
  glm::vec3 center{0};
  float solid_angle = 0;
  glm::vec3 centroid{0};  // The direction that its light is centred on.
  float radius = 0;       // The chord from the centre to its farthest corner.
  glm::vec3 amount{0};    // Radiance times solid angle.
};

// Three components of 64 vectors.
struct alignas(64) VectorBatch {
  static constexpr int size = 64;
  std::array<std::array<float, size>, 3> components{};
};

// For each normal, the mean radiance under the GGX lobe with normal = view, weighted by n.l.
void convolve_ggx(const VectorBatch& normals, std::span<const LightCluster> clusters, float alpha,
                  VectorBatch& radiances);

}  // namespace probekiln
