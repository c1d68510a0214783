// Bakes what each probe of a grid sees.
#pragma once

#include "baker/model/results.h"
#include "baker/space/probe_sites.h"

namespace probekiln {

std::vector<Sights> bake_sights(const Stage& stage, const ProbeSites& sites, const Progress& progress = {});

}  // namespace probekiln
