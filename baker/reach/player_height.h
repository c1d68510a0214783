// How tall a level's player is, which is its only unit of length.
#pragma once

#include <span>

#include "baker/scene/traced_scene.h"

namespace probekiln {

// Nothing if no wall has a floor at its foot. `walls` are from sample_walls().
std::optional<float> estimate_player_height(const TracedScene& scene, const glm::mat3& axes,
                                            std::span<const SurfacePoint> walls);

}  // namespace probekiln
