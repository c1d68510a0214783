// Measures a fitted grid where it is seen.
#pragma once

#include "baker/grid/fit/blends.h"

namespace probekiln {

// The points must not be among those that it was fitted to. Their irradiance is of all its layers.
SeenError measure_seen_error(const BakedGrid& grid, const GridLayout& layout,
                             std::span<const SeenPoint> points);

}  // namespace probekiln
