// The first and the last step of baking a grid. Between them, each of its blocks is traced in each light.
#pragma once

#include "baker/model/grid_parts.h"
#include "baker/model/progress.h"
#include "baker/reach/reach.h"
#include "baker/scene/traced_scene.h"

namespace probekiln {

// Places the probes and finds what they see. `earlier` is of the same surfaces and grid, in other light, and
// saves the second step if the probes stand as they did.
GridLayout lay_out_grid(const TracedScene& scene, const GridSpec& spec, const Reach& reach = {},
                        const Progress& progress = {}, std::optional<GridLayout> earlier = {});

// Only its sites and blocks, which take far less time.
GridLayout lay_out_blocks(const TracedScene& scene, const GridSpec& spec, const Reach& reach,
                          const Progress& progress = {});

// Fits the layers, sums them, and fills the buried. It needs no level, and leaves the layers changed.
BakedGrid finish_grid(const GridSpec& spec, GridLayout layout, std::span<LayerLight> layers,
                      const TraceSettings& settings);

}  // namespace probekiln
