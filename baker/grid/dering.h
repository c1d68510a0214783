// Keeps SH irradiance from going negative.
#pragma once

#include "baker/model/sh9.h"

namespace probekiln {

// Blurs the light just enough that no normal gets negative irradiance in any channel. The first coefficient,
// and so the total light, does not change. Light that does not ring is returned as it is.
RadianceSh dering(const RadianceSh& light);

}  // namespace probekiln
