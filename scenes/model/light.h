// Lamps and the sky.
#pragma once

#include <glm/gtc/quaternion.hpp>
#include <numbers>
#include <string>

#include "scenes/model/image.h"

namespace probekiln {

enum class LightType { point, spot, directional };

enum class LightMode {
  indirect,  // The game draws the light itself, so probes hold only its bounce.
  baked,     // Probes hold its direct light too.
  off,
};

struct Light {
  std::string name;
  int node = -1;
  LightType type = LightType::point;
  LightMode mode = LightMode::indirect;
  glm::vec3 color{1};
  float intensity = 1;  // Candela, or lux for a directional light.
  glm::dvec3 position{0};
  glm::quat rotation{1, 0, 0, 0};  // The light shines along its own -Z.
  float range = 0;                 // 0 for no limit.
  float inner_angle = 0;           // Radians from a spot's axis.
  float outer_angle = std::numbers::pi_v<float> / 4;
};

struct Sky {
  Panorama radiance{1, 1, {glm::vec3(1)}};  // One texel for a sky of one colour.
  float rotation = 0;                       // Radians about +Y, right-handed.
};

}  // namespace probekiln
