// What a bake file changes in a level.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "scenes/model/light.h"

namespace probekiln {

struct SkySource {
  glm::vec3 color{1};
  std::filesystem::path image;  // Used instead of the colour unless empty.
  float intensity = 1;
  float rotation = 0;  // Radians.
};

struct LightEdit {
  std::string name;
  std::optional<LightMode> mode;
  std::string group;
};

struct NodeRule {
  std::string match;
  std::optional<bool> contribute;
};

struct SceneEdits {
  float punctual_scale = 1;
  std::vector<LightEdit> lights;
  std::vector<NodeRule> nodes;
};

}  // namespace probekiln
