// Chooses nested grids for a level.
#pragma once

#include "baker/model/progress.h"
#include "baker/placement/level_shape.h"

namespace probekiln {

// Finest first, with priorities from 0 down. Together they have at most `budget` probes.
std::vector<GridSpec> automatic_grids(const Stage& stage, const LevelShape& shape, std::uint32_t budget,
                                      const Progress& progress);

}  // namespace probekiln
