// Tells what moves within a level from a level that moves.
#pragma once

#include "scenes/model/scene.h"

namespace probekiln {

// For each node, whether it is animated and is not the level itself. What is below it moves with it.
std::vector<bool> find_moving_nodes(const Scene& scene);

}  // namespace probekiln
