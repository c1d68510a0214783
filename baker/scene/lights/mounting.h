// How a lamp sits among the surfaces right around it.
#pragma once

#include "baker/scene/geometry/intersector.h"

namespace probekiln {

struct Mounting {
  // The radius of the small, opaque shell that it is shut in. A game's lamp shines through that, and so does
  // ours.
  float bulb = 0;

  // Away from a surface that it nearly touches. That gets half its light whatever the gap, but in a spot too
  // small for rays to find.
  glm::vec3 shift{0};
};

Mounting find_mounting(const Light& light, const Geometry& geometry, const Intersector& intersector);

}  // namespace probekiln
