// Tries fitted sights on the surfaces that open probes really see, and reports their faults.
#pragma once

#include "baker/model/progress.h"
#include "baker/space/probe_sites.h"
#include "baker/visibility/probe_view.h"

namespace probekiln {

// A place to look from, and the probe whose light is there.
struct Lookout {
  glm::vec3 eye;  // In the tracer's space.
  std::uint32_t source;
  float distance = 0;       // From the source, in cells along the rays that led here.
  std::uint32_t visit = 0;  // Each has other rays.
};

// A surface that no corner of its cell sees.
struct Gap {
  glm::vec3 point;  // In cells, from the nearest corner that can still lend.
  Lookout above;
};

// Each gives a list for every site: the points that its sight has wrong, and the gaps nearest to it.
std::vector<std::vector<Mistake>> find_mistakes(const Stage& stage, const ProbeSites& placed,
                                                const std::vector<Sights>& sights,
                                                std::span<const Lookout> lookouts, const Progress& progress);
std::vector<std::vector<Gap>> find_gaps(const Stage& stage, const ProbeSites& placed,
                                        const std::vector<Sights>& sights, std::span<const Lookout> lookouts,
                                        const Progress& progress);

// Of all of one probe's sights, at a point in cells from it.
float weight_of(const Sights& sights, glm::vec3 point);

}  // namespace probekiln
