// Holds a few probes of a fast bake against the unbiased tracer.
#pragma once

#include "baker/model/progress.h"
#include "baker/model/results.h"
#include "baker/space/probe_sites.h"

namespace probekiln {

// `probes` are not deringed yet, `errors` are their own estimates of their noise, and probes with less light
// than `floor_squared` count as black.
GridCheck check_grid(const Stage& stage, std::span<const ProbeSite> sites, std::span<const RadianceSh> probes,
                     std::span<const Accuracy> errors, double floor_squared, const TraceSettings& settings,
                     const Progress& progress);

}  // namespace probekiln
