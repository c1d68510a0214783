// Bakes irradiance grids.
#pragma once

#include "baker/cache/light_cache.h"
#include "baker/model/progress.h"
#include "baker/model/results.h"

namespace probekiln {

// Whether a level's grids get a layer for each light group.
bool has_light_groups(const Scene& scene);

// `level` is the stage's solved light, or null for the reference method. With light groups it is not used:
// each group's is solved here.
std::vector<BakedGrid> bake_grids(const Stage& stage, const LightCache* level,
                                  std::span<const GridSpec> specs, const TraceSettings& settings,
                                  const Progress& progress);

}  // namespace probekiln
