// A shut door is one of the walls that its probes know. So each door has a small grid of its own, which
// has those same probes, but knows the level with the door open. The runtime fades it in as the door opens.
#pragma once

#include "baker/grid/sites/site_table.h"
#include "baker/model/progress.h"

namespace probekiln {

// For each door that stands among the grid's open probes.
std::vector<Doorway> lay_out_doorways(const TracedScene& scene, const ProbeSites& placed,
                                      const Progress& progress);

// From the highest of the grids that has the door. It ranks just above that one.
std::optional<BakedGrid> cut_doorway(std::span<const BakedGrid> grids, std::uint32_t door);

}  // namespace probekiln
