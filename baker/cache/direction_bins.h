// The directions above a patch, in 25 bins: one around the normal, and three rings of eight.
#pragma once

#include <array>

#include "baker/math/warps.h"

namespace probekiln::bins {

constexpr int count = 25, rings = 4;
constexpr std::array<float, rings + 1> edge_cosines = {1, 0.9F, 0.65F, 0.35F, 0};

template <typename T>
using Each = std::array<T, count>;

constexpr int ring_of(int bin) {
  return (bin + 7) / 8;
}

inline int ring_at(float cosine) {
  return (cosine < edge_cosines[1] ? 1 : 0) + (cosine < edge_cosines[2] ? 1 : 0) +
         (cosine < edge_cosines[3] ? 1 : 0);
}

// Of the light from an even sky that falls on the patch.
constexpr float ring_fraction(int ring) {
  return square(edge_cosines[ring]) - square(edge_cosines[ring + 1]);
}
constexpr float fraction(int bin) {
  return ring_fraction(ring_of(bin)) / (bin == 0 ? 1.0F : 8.0F);
}

// For a direction with these parts along the two tangents, in any one unit.
inline int at(float x, float y, float cosine) {
  const int sector = (x < 0 ? 1 : 0) + (y < 0 ? 2 : 0) + (std::abs(x) < std::abs(y) ? 4 : 0);
  const int bin = 8 * ring_at(cosine) + sector - 7;
  return bin > 0 ? bin : 0;
}

// `axis` is the world axis that the rings start from. The normal must not lie along it.
inline int of(glm::vec3 direction, glm::vec3 normal, int axis) {
  const float cosine = glm::dot(direction, normal);
  const glm::vec3 along = direction - normal * cosine, across = glm::cross(direction, normal);
  return at(along[axis], across[axis], cosine);
}

}  // namespace probekiln::bins
