// One loaded prefiltered cube.
#pragma once

#include "../conventions/cube_layout.h"
#include "../conventions/texel_formats.h"
#include "memory.h"

struct pk_cube {
  pk_allocator allocator{};
  probekiln::runtime::Buffer file;
  pk_cube_info info{};
  std::array<const std::uint8_t*, probekiln::cube::max_levels> levels{};  // In `file`.
  std::uint32_t faces = probekiln::cube::face_count;  // A lightmap page is loaded as a cube of one face.

  [[nodiscard]] std::uint64_t face_bytes(std::uint32_t level) const {
    return probekiln::texels::layouts[info.texels].image_bytes(info.resolution >> level);
  }
};

namespace probekiln::runtime {

// Before the cube's scale. `texel` counts along the rows of its faces.
pk_rgb read_texel(const pk_cube& cube, std::uint32_t level, std::size_t texel);

inline bool has_shape_of(const pk_cube& one, const pk_cube& other) {
  return one.info.resolution == other.info.resolution && one.info.level_count == other.info.level_count;
}

// Fills in the rest of a cube from its `faces` and its `file`, which is KTX2 or KTX 1.
pk_result parse_cube(pk_cube& cube);

// The same where `file` holds only the levels, and `info` is already set.
pk_result parse_bare_cube(pk_cube& cube);

}  // namespace probekiln::runtime
