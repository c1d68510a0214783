// Where to judge a probe's sight from.
#pragma once

#include "baker/space/lattice.h"

namespace probekiln {

// A probe in a fold or among mouldings sees little of its own side of them, though its light suits that side
// better than any other's. This steps out to where it sees more. Beside flat walls it is `position`.
glm::vec3 vantage(const Stage& stage, const Lattice& lattice, glm::ivec3 cell, glm::vec3 position);

}  // namespace probekiln
