// Matches edits to lights and nodes by name.
#include "scenes/edits/apply_edits.h"

#include <algorithm>

#include "scenes/input/errors.h"
#include "scenes/model/limits.h"

namespace probekiln {
namespace {

void edit_lights(const SceneEdits& edits, Scene& scene) {
  for (Light& light : scene.lights) light.intensity *= edits.punctual_scale;
  for (std::size_t i = 0; i < edits.lights.size(); ++i) {
    const LightEdit& edit = edits.lights[i];
    bool matched = false;
    for (Light& light : scene.lights) {
      if (!matches_glob(edit.name, light.name) && !matches_glob(edit.name, scene.nodes[light.node].name))
        continue;
      matched = true;
      light.mode = edit.mode.value_or(light.mode);
    }
    if (!matched) fail("lights[{}]: the level has no light named \"{}\"", i, edit.name);
  }
}

void edit_nodes(const SceneEdits& edits, Scene& scene) {
  std::vector<bool> contributes(scene.nodes.size(), true);
  for (std::size_t i = 0; i < edits.nodes.size(); ++i) {
    const NodeRule& rule = edits.nodes[i];
    std::vector<bool> matched;
    for (const Node& node : scene.nodes) {
      const bool match = (node.parent >= 0 && matched[node.parent]) || matches_glob(rule.match, node.name);
      if (match && rule.contribute) contributes[matched.size()] = *rule.contribute;
      matched.push_back(match);
    }
    if (std::find(matched.begin(), matched.end(), true) == matched.end()) {
      fail("nodes[{}]: no node's name matches \"{}\"", i, rule.match);
    }
  }
  std::erase_if(scene.instances, [&](const Instance& instance) { return !contributes[instance.node]; });
  std::erase_if(scene.lights, [&](const Light& light) { return !contributes[light.node]; });
}

void check_brightness(const Scene& scene) {
  for (const Light& light : scene.lights) {
    if (glm::all(glm::lessThanEqual(glm::dvec3(light.color * light.intensity), glm::dvec3(limits::light))))
      continue;
    fail("the light \"{}\" is brighter than the limit of {:g}", light.name, limits::light);
  }
}

}  // namespace

void apply_edits(const SceneEdits& edits, Scene& scene) {
  edit_lights(edits, scene);
  edit_nodes(edits, scene);
  check_brightness(scene);
}

bool matches_glob(std::string_view pattern, std::string_view text) {
  // Only the last * ever needs to take more text, so there is no deeper backtracking.
  std::size_t p = 0, t = 0, after_star = std::string_view::npos, star_end = 0;
  while (t < text.size()) {
    if (p < pattern.size() && pattern[p] == '*') {
      after_star = ++p;
      star_end = t;
    } else if (p < pattern.size() && (pattern[p] == '?' || pattern[p] == text[t])) {
      ++t;
      // A ? takes a whole UTF-8 character.
      while (pattern[p] == '?' && t < text.size() && (text[t] & 0xc0) == 0x80) ++t;
      ++p;
    } else if (after_star != std::string_view::npos) {
      p = after_star;
      t = ++star_end;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*', p) == std::string_view::npos;
}

}  // namespace probekiln
