// Chooses nested grids for a level.
#pragma once

#include "baker/reach/reach.h"

namespace probekiln {

// For what `taken` leaves: finest first, with priorities from 0 down, and `budget` probes at most. Two can
// have the same name.
std::vector<GridSpec> automatic_grids(const TracedScene& scene, const Reach& reach,
                                      std::span<const Volume> taken, std::uint32_t budget,
                                      const Progress& progress = {});

}  // namespace probekiln
