// Joins neighbouring levels to the one that is baked.
#pragma once

#include <span>

#include "scenes/model/scene.h"

namespace probekiln {

// Adds `neighbour` once for each placement, a turn and a shift; the copies share their meshes. A directional
// lamp is left out if the scene has one of that name or direction. Passing a limit throws an InputError.
void add_context(Scene neighbour, std::span<const glm::dmat4> placements, Scene& scene);

std::uint64_t context_triangle_count(const Scene& scene);

}  // namespace probekiln
