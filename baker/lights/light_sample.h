// Light that may arrive at a point, if nothing is in the way.
#pragma once

#include "baker/trace/ray.h"

namespace probekiln {

struct LightSample {
  glm::vec3 direction{0, 1, 0};
  float distance = infinity;  // To just short of the source.
  glm::vec3 amount{0};        // Radiance over density: an estimate of radiance times solid angle.
  float density = infinity;   // Over solid angle. Infinite for a lamp, which no ray can hit.

  explicit operator bool() const { return amount.r > 0 || amount.g > 0 || amount.b > 0; }
};

// The place that light is sampled for. A probe takes light from all sides, and has a zero normal.
struct Receiver {
  glm::vec3 position, normal;
};

}  // namespace probekiln
