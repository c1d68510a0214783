// Finds how much of the sun each probe shows.
#pragma once

#include "baker/grid/fit/blends.h"

namespace probekiln {

// One for each of the layout's sites. With no `sun`, the points all face their light, and have no irradiance.
std::vector<SunShare> fit_sun(std::size_t probes, const Sun* sun, std::span<const SeenPoint> points,
                              const Blends& blends);

}  // namespace probekiln
