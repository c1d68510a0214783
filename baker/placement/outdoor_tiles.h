// Reflection probes for open ground, where no walls make a box.
#pragma once

#include "baker/reach/reach.h"

namespace probekiln {

// At most `budget`, at eye height among these spots. They blend widely, and are not projected.
std::vector<ReflectionSpec> tile_outdoors(const TracedScene& scene, const Reach& reach,
                                          std::span<const Spot* const> spots, std::size_t budget);

}  // namespace probekiln
