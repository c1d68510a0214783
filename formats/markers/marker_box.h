// The box that a marker's transform describes.
#pragma once

#include <glm/mat4x4.hpp>

#include "baker/model/settings.h"

namespace probekiln {

struct MarkerBox {
  Box box;
  int mirrored_axis = -1;  // The box's axis that runs against the node's, if the transform mirrors.
};

// The cube from -1 to 1 under the transform, which may mirror or flatten it. A sheared cube is enclosed.
MarkerBox box_of_marker(const glm::dmat4& transform);

}  // namespace probekiln
