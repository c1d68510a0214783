// The "sky", "nodes", "materials" and "context" entries of a bake file.
#include "formats/bake_file/scene_edits.h"

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>

#include "formats/bake_file/light_entries.h"
#include "scenes/input/files.h"

namespace probekiln {
namespace {

NodeRule read_node_rule(const Field& entry) {
  entry.allow_keys({"match", "contribute", "shadows", "layer", "move", "turn", "door"});
  NodeRule rule{entry["match"].text(), entry.find_boolean("contribute"), entry.find_boolean("shadows")};
  if (const auto layer = entry.find("layer")) {
    if (!layer->is_text() || layer->text().empty()) layer->must_be("one layer's name");
    rule.layer = layer->text();
  }
  if (const auto move = entry.find("move")) rule.move = move->point();
  if (const auto turn = entry.find("turn")) rule.turn = turn->rotation();
  if (const auto door = entry.find("door")) rule.door = read_door(*door);
  // A node that is posed is meant to be there, even if an animation also moves it.
  if (rule.move || rule.turn) rule.contribute = rule.contribute.value_or(true);
  return rule;
}

MaterialEdit read_material(const Field& entry) {
  entry.allow_keys({"match", "color", "emission", "opacity", "metallic", "roughness", "transmission",
                    "double_sided", "keep_textures", "group"});
  MaterialEdit edit{entry["match"].text()};
  if (const auto color = entry.find("color")) edit.color = color->vec3(0, 1);
  if (const auto emission = entry.find("emission")) edit.emission = emission->vec3(0, limits::light);
  edit.opacity = entry.find_float("opacity", 0, 1);
  edit.metallic = entry.find_float("metallic", 0, 1);
  edit.roughness = entry.find_float("roughness", 0, 1);
  edit.transmission = entry.find_float("transmission", 0, 1);
  edit.double_sided = entry.find_boolean("double_sided");
  edit.group = find_group(entry);
  edit.keep_textures = entry.find_boolean("keep_textures").value_or(false);
  return edit;
}

std::optional<Daylight> read_daylight(const Field& field) {
  if (!field.is_object()) return field.boolean() ? std::optional(Daylight()) : std::nullopt;
  field.allow_keys({"elevation", "azimuth"});
  Daylight daylight;
  if (const auto degrees = field.find_float("elevation", least_sun_degrees, 90))
    daylight.elevation = glm::radians(*degrees);
  if (const auto degrees = field.find_float("azimuth", -360, 360)) daylight.azimuth = glm::radians(*degrees);
  return daylight;
}

ContextLevel read_context_level(const Field& entry, const std::filesystem::path& folder) {
  if (entry.is_text()) return {entry.path(folder)};
  if (!entry.is_object()) entry.must_be(R"(a path, or an object with a "scene")");
  entry.allow_keys({"scene", "gltf_scene", "position", "rotation"});
  ContextLevel level{entry["scene"].path(folder), read_gltf_scene(entry)};
  if (const auto position = entry.find("position"))
    level.placement = glm::translate(level.placement, position->point());
  if (const auto rotation = entry.find("rotation")) level.placement *= glm::mat4_cast(rotation->rotation());
  return level;
}

}  // namespace

std::optional<DoorMark> read_door(const Field& field) {
  const auto is_flag = [](double number) { return number == 0 || number == 1; };
  if (field.is_number() && !is_flag(field.number(-1e6, 1e6))) return DoorMark{field.rotation()};
  if (field.is_text())
    field.must_be(R"(true, the degrees that it turns, or an object with "turn" or "move")");
  if (!field.is_object()) return field.boolean() ? std::optional(DoorMark()) : std::nullopt;
  field.allow_keys({"turn", "move", "hinge"});
  DoorMark mark;
  if (const auto turn = field.find("turn")) mark.turn = turn->rotation();
  if (const auto move = field.find("move")) mark.move = move->point();
  if (const auto hinge = field.find("hinge")) {
    if (!mark.turn) hinge->reject(R"(it needs "turn" beside it)");
    mark.hinge = hinge->point();
  }
  return mark;
}

SkySource read_sky(const Field& field, const std::filesystem::path& folder) {
  if (field.is_text()) {
    static_cast<void>(field.choice(std::array{"daylight"}));
    return {.daylight = Daylight()};
  }
  field.allow_keys({"color", "image", "daylight", "intensity", "rotation", "sun", "group"});
  const auto color = field.find("color"), image = field.find("image");
  if (color && image) field.reject(R"(give "color" or "image", not both)");
  SkySource sky;
  if (const auto daylight = field.find("daylight")) sky.daylight = read_daylight(*daylight);
  if (sky.daylight && (color || image)) field.reject(R"(give "daylight" without "color" or "image")");
  if (color) sky.color = color->vec3(0, limits::light);
  if (image) sky.image = image->path(folder);
  sky.group = find_group(field).value_or(default_group);
  sky.intensity = field.find_float("intensity", 0, limits::light).value_or(1);
  if (const auto rotation = field.find("rotation")) sky.rotation = rotation->rotation();
  return sky;
}

SceneEdits read_scene_edits(const Field& root, const std::filesystem::path& folder) {
  const auto entries = [&](const char* key) {
    const auto list = root.find(key);
    return list ? list->items() : std::vector<Field>();
  };
  SceneEdits edits{root.find_float("punctual_scale", 0, limits::light)};
  edits.bounce = root.find_float("bounce", 0, greatest_bounce).value_or(1);
  for (const Field& entry : entries("lights")) edits.lights.push_back(read_light_entry(entry, folder));
  for (const Field& entry : entries("nodes")) edits.nodes.push_back(read_node_rule(entry));
  for (const Field& entry : entries("materials")) edits.materials.push_back(read_material(entry));
  return edits;
}

std::vector<ContextLevel> read_context(const Field& list, const std::filesystem::path& folder) {
  std::vector<ContextLevel> levels;
  for (const Field& entry : list.is_text() ? std::vector{list} : list.items())
    levels.push_back(read_context_level(entry, folder));
  return levels;
}

std::string read_gltf_scene(const Field& object) {
  const auto scene = object.find("gltf_scene");
  if (!scene) return "";
  return scene->is_number() ? std::to_string(scene->integer(0, INT32_MAX)) : scene->text();
}

}  // namespace probekiln
