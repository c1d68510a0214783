// Traces the open probes of one grid.
#pragma once

#include "baker/model/results.h"
#include "baker/paths/path_tracer.h"
#include "baker/space/probe_sites.h"

namespace probekiln {

// Buried probes are black, and none is deringed.
struct GridLight {
  std::vector<RadianceSh> probes;
  Accuracy accuracy;
  GridCheck check;
  bool misses_target = false;
};

GridLight trace_grid(const PathTracer& tracer, const ProbeSites& placed, const TraceSettings& settings,
                     const Progress& progress);

}  // namespace probekiln
