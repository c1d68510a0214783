// Gives the alcoves and passages that have no probe to the probes that see into them.
#pragma once

#include "baker/reach/reach.h"

namespace probekiln {

// Widens the volumes of `probes`, which are ranked already, but never over a spot that is behind a wall.
void take_in_nooks(const TracedScene& scene, const Reach& reach, std::span<const Volume> taken,
                   std::span<ReflectionSpec> probes);

}  // namespace probekiln
