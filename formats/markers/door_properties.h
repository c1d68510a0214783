// Doors that are marked in the level itself.
#pragma once

#include "scenes/model/scene.h"

namespace probekiln {

// Reads "door" from each node's extras.
void apply_door_properties(Scene& scene);

}  // namespace probekiln
