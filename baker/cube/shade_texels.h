// The fast way to fill a cube's texels.
#pragma once

#include "baker/cube/soft_light.h"

namespace probekiln {

// Adds to `image`, which holds the small lights. Each texel samples its own edges, textures and sharp light,
// and interpolates the soft. `target` is for the noise of the first, and the result has that of both.
Accuracy shade_texels(const Sight& sight, const SoftLight& soft, NoiseTarget target, std::uint64_t key,
                      CubeImage& image, const Progress& progress);

}  // namespace probekiln
