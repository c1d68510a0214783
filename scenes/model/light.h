// Lamps and the sky.
#pragma once

#include <array>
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
      1};  // Along its own X and Y: of a rectangle, of a tile of a sun's cookie, or a disc's proportions.
  bool double_sided = false;  // Of a rectangle or a disc.
  bool casts_shadows = true;

  // Index into Scene::images of an sRGB picture that multiplies the colour, or -1. Seen from behind the
  // light, its top is toward the light's +Y. It spans a spot's outer cone, a rectangle or a disc, tiles a
  // directional light's beam with one tile centred on `position`, and wraps a point as a panorama with -Z in
  // the middle.
  int cookie = -1;

  int profile = -1;  // Index into Scene::profiles, for a point or a spot. `intensity` is then its peak.
  float half_spread =
      std::numbers::pi_v<float> / 2;  // Radians from a panel's normal at which its light ends.
  bool has_smoothstep_cone = false;   // Rather than glTF's square.
  float bounce = 1;                   // A factor on its indirect light.
  bool has_shadowmask = false;        // Its shadows are baked, if the game draws it.
};

// The keys of a bake file's light that the extras of a level's lamp may have.
constexpr std::array<const char*, 5> lamp_property_names = {"mode", "group", "radius", "angle", "shadowmask"};

// A light keeps its node's aim and roll, but not its scale or shear.
inline glm::quat orientation_of(const glm::dmat4& transform) {
  const glm::dvec3 back = glm::normalize(glm::dvec3(transform[2]));
  if (!(std::abs(glm::length(back) - 1) < 1e-6)) return {1, 0, 0, 0};
  glm::dvec3 up = glm::normalize(glm::dvec3(transform[1]));
  if (const double sine = glm::length(glm::cross(up, back)); !(sine > 0.04 && sine < 2))
    up = std::abs(back.y) < 0.9 ? glm::dvec3(0, 1, 0) : glm::dvec3(1, 0, 0);
  return glm::quatLookAtRH(-back, up);
}

struct Sky {
  Panorama radiance{1, 1, {glm::vec3(1)}};  // One texel for a sky of one colour.
  float rotation = 0;                       // Radians about +Y, right-handed.
  std::string group = default_group;
};

}  // namespace probekiln
