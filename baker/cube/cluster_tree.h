// The surfaces that a cube sees, in clusters that double in width from tier to tier.
//
// A tier is a cube of cells. A cell has a cluster for each kind of surface in it, so that light is never
// averaged across a silhouette, a crease, or a pane of glass.
#pragma once

#include <span>

#include "baker/cube/texels.h"
#include "baker/math/warps.h"

namespace probekiln {

struct Cluster {
  glm::vec3 position;
  float width;  // Of its cell, there.
  glm::vec3 normal;
  float roughness;
  float texels = 1;
};

// A cluster's weight in an interpolation.
struct ClusterTap {
  std::uint32_t cluster = 0;
  float weight = 0;
};
using ClusterTaps = std::array<ClusterTap, 6>;

struct CubeTier {
  int size = 0;
  std::vector<std::uint32_t> starts;  // The first cluster of each cell, and one more at the end.
  std::vector<Cluster> clusters;

  // For each cluster, in the next tier: the one that it is part of, and those that interpolate to it.
  std::vector<std::uint32_t> parents;
  std::vector<ClusterTaps> taps;

  // In the tier before: each cluster's run of `children`, likewise with one more.
  std::vector<std::uint32_t> child_starts, children;

  [[nodiscard]] std::span<const std::uint32_t> children_of(std::size_t cluster) const {
    return std::span(children).subspan(child_starts[cluster],
                                       child_starts[cluster + 1] - child_starts[cluster]);
  }

  // Bilinear weights of the four cells around a point of a face, times how well each of their clusters
  // matches a surface. `at` runs from 0 to 1. The weights add up to about 1 where all match, and unused ones
  // are last.
  [[nodiscard]] ClusterTaps interpolate(int face, glm::vec2 at, const Cluster& surface) const;
};

// The first tier has a cluster for each surface of each texel. Adds the others, down to two cells a side.
void grow_tiers(std::vector<CubeTier>& tiers);

}  // namespace probekiln
