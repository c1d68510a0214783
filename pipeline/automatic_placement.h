// What "auto" adds to a bake.
#pragma once

#include "baker/traced_level.h"
#include "pipeline/placement.h"

namespace probekiln {

// For each list that has "auto": entries for what the plan leaves uncovered, ranked below it and named apart.
Plan choose_automatically(const BakeConfig& config, const TracedLevel& level, const Plan& plan,
                          const Progress& progress = {});

}  // namespace probekiln
