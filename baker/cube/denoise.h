// Takes the noise out of the light on a tree of clusters, and keeps the detail that noise does not explain.
#pragma once

#include "baker/cache/twinned.h"
#include "baker/cube/cluster_tree.h"

namespace probekiln {

// Mean incident radiance for a cluster's normal, and how its brightness changes as the normal tips.
struct SlopedLight {
  Twinned color{0};
  glm::vec3 slope{0};

  // `kept` is the fraction that tipping leaves, apart from the slope.
  [[nodiscard]] SlopedLight tipped(glm::vec3 tip, float kept) const {
    return {color * std::max(kept + glm::dot(slope, tip) / (brightness(color) + 1e-30F), 0.0F), slope};
  }

  void add(const SlopedLight& other, float weight) {
    color += other.color * weight;
    slope += other.slope * weight;
  }
};

struct ClusterLight {
  SlopedLight measured;
  float weight = 0;           // In its parent's mean. Zero if it has no samples.
  float inverse_samples = 0;  // The variance of `measured` over that of one sample.

  SlopedLight denoised;
  // The variance of `denoised`, with that of the detail that noise may hide in clusters as large as
  // `sure_tier`'s.
  float doubt = 0;
};

// One vector for each tier.
using TreeLight = std::vector<std::vector<ClusterLight>>;

// The light of the second tier must be measured. Fills in the rest, from there up.
void denoise(std::span<const CubeTier> tiers, std::size_t sure_tier, TreeLight& light);

}  // namespace probekiln
