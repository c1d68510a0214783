// Finds the light that a block's probes must reproduce.
#pragma once

#include "baker/model/grid_parts.h"
#include "baker/model/progress.h"
#include "baker/transport/path_tracer.h"

namespace probekiln {

struct SeenPoints {
  std::vector<SeenPoint> points;
  std::vector<Receiver> places;          // Of each.
  std::vector<std::uint32_t> starts{0};  // Of each probe's, with one more at the end.
};

// Points on the surfaces around the probes and, if the level has a sun, in the air between them.
SeenPoints find_seen_points(const PathTracer& tracer, const GridSpec& spec, const GridLayout& layout,
                            std::size_t block, std::uint64_t key, const Progress& progress);

}  // namespace probekiln
