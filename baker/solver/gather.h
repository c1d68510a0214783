// Gathers the bounce light of every patch, in passes that grow.
#pragma once

#include "baker/solver/direct_light.h"
#include "baker/transport/path_tracer.h"

namespace probekiln {

struct GatherPlan {
  std::uint64_t key;
  float effort;          // A whole patch's rays for each unit of relative standard deviation in one.
  float filtered_noise;  // Light with about this relative noise, or more, is filtered with that beside it.
};

// Fills the cache, which is of these patches and is the one that the tracer reads.
void gather(const Patches& patches, const DirectLight& direct, const FirstGuess& guess,
            const PathTracer& tracer, const GatherPlan& plan, RadianceCache& cache, const Progress& progress);

}  // namespace probekiln
