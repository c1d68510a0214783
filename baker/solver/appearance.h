// How a patch reflects light, on average over its area.
#pragma once

#include "baker/cache/radiance_cache.h"

namespace probekiln {

struct Appearance {
  MeanLobes lobes;  // Its roughness takes in how far the shading normals stray from the triangles'.
  std::array<float, bins::rings> entries{};  // DiffuseEntry::fraction() for each ring.

  // The mean shading normal, in its parts along the triangles' normals and across them.
  float flatness = 1;
  glm::vec3 tip{0};

  // The patch as one GGX lobe, its curvature included.
  glm::vec3 normal{0};
  float alpha = 1;

  [[nodiscard]] bool has_gloss() const { return lobes.gloss_albedo != glm::vec3(0); }
  [[nodiscard]] glm::vec3 albedo() const { return lobes.diffuse_albedo + lobes.gloss_albedo; }

  // How much of a ray's light it takes, if the ray was drawn by the cosine at the triangle. A tipped normal
  // loses what is below the surface. The limit keeps light from near the horizon from being noisy.
  [[nodiscard]] float catch_of(glm::vec3 direction, float cosine) const {
    return std::max((1 + flatness) / 2 + glm::dot(tip, direction) / std::max(cosine, 0.2F), 0.0F);
  }
};

Appearance measure_appearance(const PatchMap& map, std::uint32_t patch, std::uint64_t key);

// The radiance that its gloss sends into each bin, given the irradiance from each.
bins::Each<PackedLight> reflect_bins(const Appearance& appearance, const bins::Each<Twinned>& incident);

}  // namespace probekiln
