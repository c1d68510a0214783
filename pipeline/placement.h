// Decides which grids and reflection probes a bake has.
#pragma once

#include "formats/bake_file/bake_config.h"
#include "scenes/model/scene.h"
#include "scenes/model/warning.h"

namespace probekiln {

struct Plan {
  std::vector<GridSpec> grids;
  std::vector<ReflectionSpec> reflections;
  ReachHints reach;
};

// The listed entries, then the level's markers. With `one_resolution`, a marker's
// own resolution gives way to the config's.
Plan place_probes(const BakeConfig& config, const Scene& scene, bool one_resolution, Warnings& warnings);

}  // namespace probekiln
