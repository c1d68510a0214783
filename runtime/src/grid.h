// One loaded irradiance grid.
#pragma once

#include "memory.h"

struct pk_grid {
  pk_allocator allocator{};
  probekiln::runtime::Buffer file;
  pk_grid_info info{};
  const std::uint8_t* sh = nullptr;          // In `file`: a pk_sh9 for each probe.
  const std::uint8_t* valid_bits = nullptr;  // In `file`.
};

namespace probekiln::runtime {

// Fills in the rest of a grid from its `file`.
pk_result parse_grid(pk_grid& grid);

// Adds the interpolated light at a point. Beyond the lattice, that is the light at its nearest point.
void add_grid_light(const pk_grid& grid, pk_vec3 position, float weight, pk_sh9& sum);

}  // namespace probekiln::runtime
