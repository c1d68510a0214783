// Bakes one irradiance grid.
#pragma once

#include "baker/model/progress.h"
#include "baker/model/results.h"
#include "baker/paths/path_tracer.h"
#include "baker/space/probe_sites.h"

namespace probekiln {

BakedGrid bake_grid(const PathTracer& tracer, const ProbeSites& placed, const TraceSettings& settings,
                    const Progress& progress);

}  // namespace probekiln
