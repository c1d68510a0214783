// Tries fitted sights on the surfaces that open probes really see, and reports their faults.
#pragma once

#include "baker/model/progress.h"
#include "baker/space/probe_sites.h"
#include "baker/visibility/probe_view.h"

namespace probekiln {

// A surface that no corner of its cell sees.
struct Gap {
  std::uint32_t source;  // A site that does.
  float distance;        // From the source, along the rays.
  glm::vec3 point;       // In cells, from the corner that is nearest.
  glm::vec3 eye;         // In the tracer's space: a place in the air above it.
};

// Each gives a list for every site: the points that it lights and does not see, and the gaps nearest to it.
std::vector<std::vector<Leak>> find_leaks(const Stage& stage, const ProbeSites& placed,
                                          const std::vector<Sights>& sights, const Progress& progress);
std::vector<std::vector<Gap>> find_gaps(const Stage& stage, const ProbeSites& placed,
                                        const std::vector<Sights>& sights, const Progress& progress);

// Of all of one probe's sights, at a point in cells from it.
float weight_of(const Sights& sights, glm::vec3 point);

}  // namespace probekiln
