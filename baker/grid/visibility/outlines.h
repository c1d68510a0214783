// Finds where a plane in a probe's view is wall, and where it is opening.
#pragma once

#include "baker/grid/visibility/probe_view.h"

namespace probekiln {

class PlaneSurvey {
 public:
  struct Spot {
    glm::vec3 point;  // On the plane.
    float weight;
  };

  // The probe must be in front of `face`. Surfaces within `tolerance` of it count as on it.
  PlaneSurvey(const ProbeView& view, const Plane& face, float tolerance);

  // Where the probe sees through the plane.
  [[nodiscard]] const std::vector<Spot>& openings() const { return open_; }

  // Edges around the wall, or around the openings.
  [[nodiscard]] Outline outline(bool is_hole, int most_edges) const;

 private:
  [[nodiscard]] bool is_open(glm::vec3 point) const;

  const ProbeView& view_;
  Plane face_;
  float tolerance_;
  Frame frame_;
  std::vector<Spot> open_, wall_, screened_;  // The last are behind something nearer.
};

}  // namespace probekiln
