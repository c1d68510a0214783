// Bakes one irradiance grid.
#pragma once

#include "baker/model/progress.h"
#include "baker/model/results.h"
#include "baker/paths/path_tracer.h"

namespace probekiln {

BakedGrid bake_grid(const PathTracer& tracer, const GridSpec& spec, const TraceSettings& settings,
                    const Progress& progress);

}  // namespace probekiln
