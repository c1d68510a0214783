// Gives light to the probes that were not traced.
#pragma once

#include "baker/model/sh9.h"
#include "baker/space/probe_sites.h"

namespace probekiln {

// The runtime gives these probes no weight outside a solid. They serve points inside one, and engines that
// interpolate plainly.
void fill_buried(const Stage& stage, const ProbeSites& placed, std::span<RadianceSh> probes);

}  // namespace probekiln
