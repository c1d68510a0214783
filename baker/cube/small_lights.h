// Light that rays through a cube's texels would find too rarely, or never: baked lamps, and any sun or
// emitter that is about as small as a texel.
#pragma once

#include "baker/cube/texels.h"
#include "baker/scene/traced_scene.h"

namespace probekiln {

// The density to give the first vertex of rays through the texels. It is so high that light sampling takes
// over only where it puts a 128th of its samples into one texel.
float small_light_density(int size);

// Radiance to add to what those rays find.
CubeImage capture_small_lights(const TracedScene& scene, const PathVertex& previous, int size,
                               const TraceSettings& settings, std::uint64_t key);

}  // namespace probekiln
