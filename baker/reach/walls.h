// Points on a level's walls, and the way that they face.
#pragma once

#include <span>

#include "baker/scene/traced_scene.h"

namespace probekiln {

// Whether a surface with this normal, of any length, is a wall rather than ground or a ceiling.
inline bool is_steep(glm::vec3 normal) {
  return square(normal.y) < 0.75F * glm::dot(normal, normal);
}

// Whether a surface with this unit normal stands upright, as built walls do and hillsides do not.
inline bool is_plumb(glm::vec3 normal) {
  return std::abs(normal.y) < 0.2F;
}

// Of the level's own steep triangles, or of all its own if none is steep. Any first few are spread over the
// whole level, and they turn, move and scale with it.
std::vector<SurfacePoint> sample_walls(const Geometry& geometry);

struct WallNormal {
  glm::vec3 normal;
  float weight;
};

// The turn about +Y that most walls are square to, in degrees, and the fraction of the weight that agrees.
// Of the four turns that are as good, it is the one nearest to the first wall that agrees.
struct CommonTurn {
  double degrees = 0, agreement = 0;
};
CommonTurn common_turn(std::span<const WallNormal> walls);

inline glm::dquat turned(double degrees) {
  return glm::angleAxis(glm::radians(degrees), glm::dvec3(0, 1, 0));
}

}  // namespace probekiln
