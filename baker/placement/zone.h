// A part of a level that one reflection probe could serve: a room, a yard or a stretch of street.
#pragma once

#include "baker/reach/reach.h"

namespace probekiln {

struct Zone {
  ReflectionSpec probe;
  bool is_room = false;
  std::vector<std::uint32_t> seen;  // The spots that are in its volume, and in view of the probe.
  float fitness = 0;                // 1 for a box that lies on its walls, with nothing hidden in it.
};

// Nothing where the walls around the spot warrant no box.
std::optional<Zone> zone_around(const TracedScene& scene, const Reach& reach, const Spot& seed);

// It says where a box is, in a unit that depends on that box alone.
std::string name_for(const char* kind, const Box& box);

}  // namespace probekiln
