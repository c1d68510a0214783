// What a finished bake was asked for, so that a later look at it is of the same level in the same light.
#pragma once

#include "pipeline/request.h"
#include "pipeline/work/recipe.h"

namespace probekiln {

// Nothing if the cache is gone, or is of another bake or another build.
std::optional<LastBake> find_last_bake(const std::filesystem::path& bake,
                                       const std::filesystem::path& cache = {});

// `request` with the bake's input, and the bake's overrides where it has none of its own.
JobRequest as_baked(JobRequest request, const Origin& origin);

}  // namespace probekiln
