// Tells the floors where a player goes from cavities, props, roofs and scenery.
#pragma once

#include "baker/reach/walk.h"

namespace probekiln {

// The spots of those regions that a player can get to, by walking or through a door that opens.
std::vector<Spot> keep_reachable(const TracedScene& scene, const WalkRules& rules, std::vector<Spot> spots);

}  // namespace probekiln
