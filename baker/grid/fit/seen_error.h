// Measures a fitted grid where it is seen.
#pragma once

#include "baker/grid/fit/blends.h"

namespace probekiln {

// Returns the layer's points that it may be fitted to, and adds the light of the rest to `checks`. Every
// layer has its surfaces' points in one order.
FitPoints hold_back_checks(const LayerLight& layer, std::vector<SeenPoint>& checks);

// The points must not be among those that it was fitted to. Their irradiance is of all its layers.
SeenError measure_seen_error(const BakedGrid& grid, const GridLayout& layout,
                             std::span<const SeenPoint> points);

}  // namespace probekiln
