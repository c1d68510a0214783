// The points at which a cube's soft light is sampled: one on each surface that each texel sees.
#pragma once

#include "baker/cube/cluster_tree.h"
#include "baker/cube/sight.h"
#include "baker/model/progress.h"

namespace probekiln {

struct ViewSite {
  glm::vec3 origin, face_normal;
  Bsdf gloss;                          // Alone.
  float diffuse_weight, gloss_weight;  // As in Sighting.
};

class ViewSites {
 public:
  ViewSites(const Sight& sight, int size, std::uint64_t key, const Progress& progress);

  // For each cluster of the first tier.
  [[nodiscard]] const ViewSite& operator[](std::uint32_t cluster) const { return *sites_[cluster]; }

  std::vector<CubeTier> tiers;
  std::vector<float> sharp_light;  // The brightness of each texel without its soft light.

 private:
  std::vector<std::vector<ViewSite>> rows_;
  std::vector<const ViewSite*> sites_;
};

}  // namespace probekiln
