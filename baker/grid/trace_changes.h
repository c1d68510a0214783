// What doors and the shadowmask add to a block of a grid.
#pragma once

#include "baker/door/open_door.h"
#include "baker/grid/fit/seen_points.h"
#include "baker/shadowmask/shadowmask.h"

namespace probekiln {

struct BlockJob {
  const PathTracer& tracer;  // With the doors shut.
  std::span<const OpenDoor> doors;
  const GridSpec& spec;
  const GridLayout& layout;
  std::size_t block;
  const TraceSettings& settings;
  const Progress& progress;
};

// For each door that changes any. Dimmer light than `floor_squared` is held to the noise of that much.
std::vector<BlockChange> trace_light_changes(const BlockJob& job, const BlockLight& shut,
                                             const SeenPoints& seen, double floor_squared);

// The points that the mask's channels are fitted to. Then, for those and the sun, the points of each door.
std::vector<ShadowPoints> find_shadow_points(const BlockJob& job, const Shadowmask& shadowmask);

}  // namespace probekiln
