// What "auto" adds to a bake: one entry of each kind, ranked below the rest. An empty level gets none.
#pragma once

#include "baker/model/settings.h"
#include "scenes/model/scene.h"

namespace probekiln {

constexpr const char* automatic_name = "auto";

void add_automatic_grid(const Scene& scene, std::vector<GridSpec>& grids);
void add_automatic_reflection(const Scene& scene, const CubeSettings& cube,
                              std::vector<ReflectionSpec>& reflections);

}  // namespace probekiln
