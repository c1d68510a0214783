// What the steps of the solver know of a level's patches before any light falls on them.
#pragma once

#include "baker/solver/appearance.h"
#include "baker/solver/filter_patches.h"
#include "baker/solver/regions.h"

namespace probekiln {

struct Patches {
  const PatchMap& map;
  std::vector<PatchRegion> regions;
  std::vector<Appearance> appearances;
  PatchFilter filter{map};

  [[nodiscard]] bool have_gloss() const { return std::ranges::any_of(appearances, &Appearance::has_gloss); }
};

}  // namespace probekiln
