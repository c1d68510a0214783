// Makes the rough levels and the SH of a cube.
#pragma once

#include "baker/cube/texels.h"
#include "baker/model/progress.h"

namespace probekiln {

BakedCube prefilter(SharpCube sharp, const ReflectionSpec& spec, const Progress& progress);

}  // namespace probekiln
