// Finds how much of the sun each probe shows.
#pragma once

#include "baker/grid/fit/blends.h"

namespace probekiln {

// One for each of the layout's sites.
std::vector<SunShare> fit_sun(std::size_t probes, const Sun& sun, std::span<const SeenPoint> points,
                              const Blends& blends);

}  // namespace probekiln
