// Gives each room and each stretch of street a reflection probe, and open ground a few.
#pragma once

#include "baker/reach/reach.h"

namespace probekiln {

// At most `budget`, for the space outside `taken`: the largest rooms first, then the outdoors. Priorities are
// from 0 down. A name says where its probe is, and two can be the same.
std::vector<ReflectionSpec> automatic_reflections(const TracedScene& scene, const Reach& reach,
                                                  std::span<const Volume> taken, std::uint32_t budget,
                                                  const Progress& progress = {});

// Whether a probe that someone placed is in a solid, or on a surface.
bool is_buried(const TracedScene& scene, const ReflectionSpec& probe);

}  // namespace probekiln
