// Removes the noise of texels and vertices.
#pragma once

#include <span>

#include "baker/lightmap/texel_set.h"

namespace probekiln {

// Light is shared along the texels' own links, across the seams, and between `neighbours`, as far as it takes
// to bring the noise down to `noise`. With an infinite one, none is.
std::vector<TexelLight> smooth_light(const TexelSet& set, std::span<const SeamPoint> seams,
                                     std::span<const glm::uvec2> neighbours, float noise);

// The same for what a door adds to each texel, which may be negative.
std::vector<glm::vec3> smooth_change(const TexelSet& set, std::span<const SeamPoint> seams,
                                     std::span<const glm::uvec2> neighbours,
                                     std::span<const TexelChange> changes, float noise);

}  // namespace probekiln
