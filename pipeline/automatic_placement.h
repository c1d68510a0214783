// What "auto" adds to a bake.
#pragma once

#include "baker/reach/reach.h"
#include "pipeline/placement.h"

namespace probekiln {

// Entries for what the plan leaves uncovered, ranked below it and named apart.
std::vector<GridSpec> choose_grids(const BakeConfig& config, const TracedScene& level, const Reach& reach,
                                   const Plan& plan, const Progress& progress = {});
std::vector<ReflectionSpec> choose_reflections(const BakeConfig& config, const TracedScene& level,
                                               const Reach& reach, const Plan& plan,
                                               const Progress& progress = {});

}  // namespace probekiln
