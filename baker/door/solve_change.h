// Solves what a door does to a level's bounce light.
#pragma once

#include "baker/door/open_door.h"
#include "baker/model/progress.h"

namespace probekiln {

// `shut` reads the level's cache. The work spreads from the door only as far as its change matters, so it
// does not grow with the level.
CacheChange solve_change(const OpenDoor& door, const PathTracer& shut, const TraceSettings& settings,
                         const Progress& progress);

}  // namespace probekiln
