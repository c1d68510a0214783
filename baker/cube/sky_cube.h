// Resamples the sky's panorama as a cube.
#pragma once

#include "baker/cube/texels.h"
#include "scenes/model/light.h"

namespace probekiln {

// Each texel is the mean of the sky over its solid angle, so a sun keeps its energy at any size.
SharpCube sky_to_cube(const Sky& sky, int size);

}  // namespace probekiln
