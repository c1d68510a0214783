// The radiance along a ray.
#pragma once

#include "baker/paths/stage.h"

namespace probekiln {

class PathTracer {
 public:
  explicit PathTracer(const Stage& stage) : stage_(stage) {}

  [[nodiscard]] const Stage& stage() const { return stage_; }

  // One unbiased sample of the light that comes back along `ray`, whose nearest hit is `hit`. The caller
  // adds what light sampling finds from the departure.
  [[nodiscard]] glm::vec3 radiance(Ray ray, Hit hit, Departure departure, Sampler sampler) const;

 private:
  const Stage& stage_;
};

}  // namespace probekiln
