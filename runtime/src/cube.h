// One loaded prefiltered cube.
#pragma once

#include "../conventions/cube_layout.h"
#include "memory.h"

struct pk_cube {
  pk_allocator allocator{};
  probekiln::runtime::Buffer file;
  pk_cube_info info{};
  std::array<const std::uint8_t*, probekiln::cube::max_levels> levels{};  // In `file`: six faces of RGBA16F.
};

namespace probekiln::runtime {

// Fills in the rest of a cube from its `file`, which is KTX2 or KTX 1.
pk_result parse_cube(pk_cube& cube);

// The same where `file` holds only the levels, and `info` is already set.
pk_result parse_bare_cube(pk_cube& cube);

}  // namespace probekiln::runtime
