// Stretches a grid's volume to the walls that it stops just short of.
#pragma once

#include "baker/grid/sites/probe_sites.h"

namespace probekiln {

// Without this, a floor under the lowest probes would fade to whatever is beyond the grid, such as daylight.
std::vector<Overhang> find_overhangs(const TracedScene& scene, const ProbeSites& placed);

// Withdraws each far overhang that would reach into another grid.
void yield_to_other_grids(std::span<BakedGrid> grids);

}  // namespace probekiln
