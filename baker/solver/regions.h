// Patches that lie together and face alike. They pool what they learn, since each has too few samples.
#pragma once

#include "baker/cache/patch_map.h"

namespace probekiln {

constexpr int region_cells = 6;  // Along each side.

struct PatchRegion {
  std::uint32_t first, end;
  int axis;  // The normals are not far from it.
};

// Renumbers the patches, so that each region is one run of them.
std::vector<PatchRegion> sort_into_regions(PatchMap& map);

}  // namespace probekiln
