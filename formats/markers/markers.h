// What an artist placed in the level, as empties named grid_NAME, probe_NAME and reach_KIND.
#pragma once

#include "baker/model/settings.h"
#include "scenes/model/scene.h"
#include "scenes/model/warning.h"

namespace probekiln {

// Each appends to a list in the order of the nodes, and skips a marker whose name the list already has.
void add_grid_markers(const Scene& scene, std::vector<GridSpec>& grids, Warnings& warnings);
void add_reflection_markers(const Scene& scene, const CubeSettings& cube,
                            std::vector<ReflectionSpec>& reflections, Warnings& warnings);

// Adds those named reach_start, reach_include and reach_exclude, with anything after.
void add_reach_markers(const Scene& scene, ReachHints& hints, Warnings& warnings);

}  // namespace probekiln
