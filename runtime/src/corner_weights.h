// Which probes light a point, and how much each.
#pragma once

#include "shadowing.h"

namespace probekiln::runtime {

struct CornerWeights {
  // `normal` is of unit length on a surface, and zero in the air.
  CornerWeights(const GridView& grid, const pk_vec3& position, const pk_vec3& normal);

  // Weights may be zero. With no coverage, there are none.
  std::array<std::uint32_t, 8 * visibility::most_sets> probes;
  Shadowing::Weights weights;
  std::size_t count = 8;  // A multiple of 4.
  float total = 0, coverage = 1;
  pk_vec3 offset;  // In cells, from corner 0. The first eight probes are the corners.
};

}  // namespace probekiln::runtime
