// Works out where buried probes get their light from.
#pragma once

#include "baker/space/probe_sites.h"

namespace probekiln {

// Each takes it from the neighbours that it would see if it were in the open.
std::vector<Fill> plan_fills(const Stage& stage, const ProbeSites& placed);

}  // namespace probekiln
