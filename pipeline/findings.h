// What a finished bake shows that an artist should fix.
#pragma once

#include "baker/model/results.h"
#include "scenes/model/warning.h"

namespace probekiln {

// The first `own_grids` are the user's own, whose place is theirs to change.
void review_lighting(const Lighting& lighting, std::size_t own_grids, bool has_lamps, Warnings& warnings);

}  // namespace probekiln
