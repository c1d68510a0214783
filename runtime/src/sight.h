// Whether a probe sees a moving light, by the occluders of the probes between them.
#pragma once

#include "grid.h"

namespace probekiln::runtime {

// From 0 to 1. It fades over a fraction of a cell at the edge of an opening.
float sight_of(const GridView& grid, const Cell& cell, pk_vec3 light);

}  // namespace probekiln::runtime
