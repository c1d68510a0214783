// The "sky", "lights" and "nodes" entries of a bake file.
#include "formats/bake_file/scene_edits.h"

#include <algorithm>
#include <array>

#include "scenes/input/files.h"

namespace probekiln {
namespace {

constexpr std::array<const char*, 3> light_mode_names = {"indirect", "baked", "off"};

LightEdit read_light(const Field& entry) {
  entry.allow_keys({"name", "mode", "group"});
  LightEdit edit{entry["name"].text()};
  if (const auto mode = entry.find("mode"))
    edit.mode = static_cast<LightMode>(mode->choice(light_mode_names));
  if (const auto group = entry.find("group")) edit.group = group->text();
  return edit;
}

NodeRule read_node_rule(const Field& entry) {
  entry.allow_keys({"match", "contribute"});
  NodeRule rule{entry["match"].text()};
  if (const auto contribute = entry.find("contribute")) rule.contribute = contribute->boolean();
  return rule;
}

}  // namespace

std::filesystem::path read_path(const Field& field, const std::filesystem::path& folder) {
  const std::string written = field.text();
  if (written.empty()) field.must_be("a path");
  if (std::any_of(written.begin(), written.end(), [](unsigned char c) { return c < 32; })) {
    field.must_be(R"(a path with no control character; write a backslash as \\ or as /)");
  }
  return resolve_path(folder, written);
}

SkySource read_sky(const Field& field, const std::filesystem::path& folder) {
  field.allow_keys({"color", "image", "intensity", "rotation"});
  const auto color = field.find("color"), image = field.find("image");
  if (color && image) field.reject(R"(give "color" or "image", not both)");
  SkySource sky;
  if (color) sky.color = color->vec3(0, limits::light);
  if (image) sky.image = read_path(*image, folder);
  if (const auto intensity = field.find("intensity"))
    sky.intensity = static_cast<float>(intensity->number(0, limits::light));
  if (const auto rotation = field.find("rotation")) {
    const glm::dquat turn = rotation->rotation();
    if (std::abs(turn.x) + std::abs(turn.z) > 1e-4)
      rotation->must_be("a turn about +Y; a sky cannot be tilted");
    sky.rotation = static_cast<float>(2 * std::atan2(turn.y, turn.w));
  }
  return sky;
}

SceneEdits read_scene_edits(const Field& root) {
  SceneEdits edits;
  if (const auto scale = root.find("punctual_scale"))
    edits.punctual_scale = static_cast<float>(scale->number(0, limits::light));
  if (const auto lights = root.find("lights")) {
    for (const Field& entry : lights->items()) edits.lights.push_back(read_light(entry));
  }
  if (const auto nodes = root.find("nodes")) {
    for (const Field& entry : nodes->items()) edits.nodes.push_back(read_node_rule(entry));
  }
  return edits;
}

}  // namespace probekiln
