// Which doors show in a cube.
#pragma once

#include "baker/door/open_door.h"

namespace probekiln {

// Those that change what is seen in a cube, enough to matter beside what is typical there.
std::vector<const OpenDoor*> doors_in_view(std::span<const OpenDoor> doors, const PathTracer& shut,
                                           const BakedCube& cube, const TraceSettings& settings);

}  // namespace probekiln
