// Decides which grids and reflection probes a bake has.
#pragma once

#include "formats/bake_file/bake_config.h"
#include "scenes/model/scene.h"

namespace probekiln {

struct Plan {
  std::vector<GridSpec> grids;
  std::vector<ReflectionSpec> reflections;
};

// "auto" adds one grid over the level's bounds and one probe at their centre, ranked below the rest.
Plan place_probes(const BakeConfig& config, const Scene& scene);

}  // namespace probekiln
