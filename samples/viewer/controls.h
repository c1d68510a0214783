// What the user can change.
#pragma once

#include <glm/gtc/matrix_transform.hpp>
#include <map>
#include <string>

namespace viewer {

struct Camera {
  static constexpr float field_of_view = 1.0F;  // From top to bottom, in radians.

  glm::vec3 position{0};
  float yaw = 0, pitch = 0;
  float scale = 1;  // About the height of a room. Speeds and distances follow it.

  [[nodiscard]] glm::vec3 forward() const {
    return {-std::sin(yaw) * std::cos(pitch), std::sin(pitch), -std::cos(yaw) * std::cos(pitch)};
  }
  [[nodiscard]] glm::vec3 right() const { return {std::cos(yaw), 0, -std::sin(yaw)}; }

  void look_at(glm::vec3 target) {
    const glm::vec3 way = target - position;
    yaw = std::atan2(-way.x, -way.z);
    pitch = glm::clamp(std::atan2(way.y, std::hypot(way.x, way.z)), -1.55F, 1.55F);
  }

  [[nodiscard]] glm::mat4 view_projection(glm::ivec2 size) const {
    return glm::infinitePerspective(field_of_view, static_cast<float>(size.x) / static_cast<float>(size.y),
                                    scale / 60) *
           glm::lookAt(position, position + forward(), glm::vec3(0, 1, 0));
  }
};

struct Controls {
  bool reflections = true, grid = true, projection = true, lightmaps = true;
  bool ssr = true, gtao = true, shadows = true, culling = true, props = true, decal = true;
  bool probes = false, volumes = false, lantern = false, headlight = false, panel = false;
  float exposure = 0;  // In stops.
  std::map<std::string, float> groups;

  // By the names that the panel and the command line use.
  std::map<std::string, bool*> switches() {
    return {{"reflections", &reflections}, {"grid", &grid},       {"projection", &projection},
            {"lightmaps", &lightmaps},     {"ssr", &ssr},         {"gtao", &gtao},
            {"shadows", &shadows},         {"culling", &culling}, {"props", &props},
            {"probes", &probes},           {"volumes", &volumes}, {"lantern", &lantern},
            {"headlight", &headlight},     {"decal", &decal},     {"panel", &panel}};
  }

  [[nodiscard]] float gain(const std::string& group) const {
    return groups.contains(group) ? groups.at(group) : 1;
  }
};

}  // namespace viewer
