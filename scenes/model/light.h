// Lamps and the sky.
#pragma once

#include <glm/gtc/quaternion.hpp>
#include <numbers>
#include <string>

#include "scenes/model/image.h"

namespace probekiln {

enum class LightType { point, spot, directional, ambient, rectangle, disc };

enum class LightMode {
  indirect,  // The game draws the light itself, so probes hold only its bounce.
  baked,     // Probes hold its direct light too.
  off,
};

// A light group is a part of the light that a game can tint on its own. This one has whatever is in no other.
constexpr const char* default_group = "default";

struct Light {
  std::string name;
  std::string group = default_group;
  int node = -1;  // -1 for one that no node holds.
  LightType type = LightType::point;
  LightMode mode = LightMode::indirect;
  glm::vec3 color{1};
  float intensity = 1;  // Candela for a point or a spot, lux for a directional light, and else radiance.
  glm::dvec3 position{0};
  glm::quat rotation{1, 0, 0, 0};  // The light shines along its own -Z.
  float range = 0;                 // 0 for no limit.
  float inner_angle = 0;           // Radians from a spot's axis.
  float outer_angle = std::numbers::pi_v<float> / 4;
  float falloff = 2;         // Light fades as the distance to this power.
  float radius = 0;          // Of a point's or a spot's sphere, or of a disc.
  float angular_radius = 0;  // Radians, of a directional light.
  glm::vec2 size{
      1};  // Along the light's own X and Y: of a rectangle, or of one tile of a directional light's cookie.
  bool double_sided = false;  // Of a rectangle or a disc.
  bool casts_shadows = true;

  // Index into Scene::images of an sRGB picture that multiplies the colour, or -1. Seen from behind the
  // light, its top is toward the light's +Y. It spans a spot's outer cone, a rectangle or a disc, tiles a
  // directional light's beam with one tile centred on `position`, and wraps a point as a panorama with -Z in
  // the middle.
  int cookie = -1;
};

struct Sky {
  Panorama radiance{1, 1, {glm::vec3(1)}};  // One texel for a sky of one colour.
  float rotation = 0;                       // Radians about +Y, right-handed.
  std::string group = default_group;
};

}  // namespace probekiln
