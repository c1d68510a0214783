// Covers the surfaces that light can reach with patches that suit their rooms.
#pragma once

#include "baker/cache/patch_map.h"
#include "baker/model/progress.h"

namespace probekiln {

// Cells are `fraction_of_reach` of their room, or larger if that would make over about `budget` patches.
PatchMap cover_level(const TracedScene& scene, float fraction_of_reach, double budget, std::uint64_t key,
                     const Progress& progress);

}  // namespace probekiln
