// What a bake file changes in a level. A value that is absent leaves the level's own.
#pragma once

#include <array>
#include <filesystem>
#include <glm/mat4x4.hpp>
#include <optional>
#include <string>
#include <vector>

#include "scenes/model/door.h"
#include "scenes/model/light.h"

namespace probekiln {

// Radians. The azimuth is clockwise from north, which is -Z, so that east is +X.
struct Daylight {
  float elevation = glm::radians(45.0F), azimuth = glm::radians(135.0F);
};
constexpr float least_sun_degrees = -12;

struct SkySource {
  glm::vec3 color{1};
  std::filesystem::path image;  // Used instead of the colour unless empty.
  float intensity = 1;
  glm::dquat rotation{1, 0, 0, 0};
  std::string group = default_group;
  std::optional<Daylight> daylight;  // Used instead of the colour.
};

enum class SunMode { keep, indirect, remove };
constexpr std::array<const char*, 3> sun_mode_names = {"keep", "indirect", "remove"};
constexpr const char* sky_sun_name = "sky_sun";

constexpr std::array<const char*, 6> light_type_names = {"point",   "spot",      "directional",
                                                         "ambient", "rectangle", "disc"};

// The values have the units of Light's.
struct LightEdit {
  std::string name;  // A pattern, unless there is a type.
  std::optional<LightMode> mode;
  std::optional<std::string> group;
  std::optional<LightType> type;  // With one, the edit adds a light.
  std::optional<glm::dvec3> position, direction;
  std::optional<glm::quat> rotation;
  std::optional<glm::vec3> color;
  std::optional<float> intensity, range, falloff, radius, angular_radius, inner_angle, outer_angle,
      half_spread, bounce;
  std::optional<glm::vec2> size;
  std::optional<bool> double_sided, shadows, has_smoothstep_cone, shadowmask;
  std::optional<std::filesystem::path> cookie, ies;
  bool is_peak_given = false;       // `intensity` is the peak of `ies`, rather than a factor on its candela.
  std::optional<std::string> node;  // A pattern. A light is added in the axes of each.
};

struct NodeRule {
  std::string match;
  std::optional<bool> contribute, shadows;
  std::optional<std::string> layer;
  std::optional<glm::dvec3> move;  // Both are in the world's axes. The turn is about the node's origin.
  std::optional<glm::dquat> turn;
  std::optional<std::optional<DoorMark>> door;  // An empty one takes a mark away.
};

struct MaterialEdit {
  std::string match;
  std::optional<glm::vec3> color, emission;
  std::optional<float> opacity, metallic, roughness, transmission;
  std::optional<bool> double_sided;
  bool keep_textures = false;  // The values multiply textures and vertex colours, rather than replace them.
  std::optional<std::string> group;
};

constexpr double greatest_bounce = 100;

struct SceneEdits {
  std::optional<float> punctual_scale;
  std::vector<LightEdit> lights;
  std::vector<NodeRule> nodes;
  std::vector<MaterialEdit> materials;
  bool keeps_moving_nodes = false;
  float bounce = 1;
};

// A neighbouring level.
struct ContextLevel {
  std::filesystem::path scene;
  std::string gltf_scene;
  glm::dmat4 placement{1};  // A turn and a shift.
};

}  // namespace probekiln
