// Chooses each probe's nine coefficients for the light that is seen through them.
#pragma once

#include "baker/grid/fit/blends.h"

namespace probekiln {

// `traced` has the light of each open probe, and is null for the others. What comes back is nowhere negative.
// With `held`, a probe that is not traced has that light, and keeps it.
std::vector<RadianceSh> fit_light(std::span<const ProbeLight* const> traced,
                                  std::span<const SeenPoint> points, const Blends& blends,
                                  std::span<const RadianceSh> held = {});

}  // namespace probekiln
