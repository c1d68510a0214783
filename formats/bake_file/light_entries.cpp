// Checks a light's values, and brings them to the scene's units.
#include "formats/bake_file/light_entries.h"

#include "formats/bake_file/names.h"
#include "scenes/light/black_body.h"
#include "scenes/model/limits.h"

namespace probekiln {
namespace {

constexpr std::array<const char*, 3> light_mode_names = {"indirect", "baked", "off"};

void read_place(const Field& entry, LightEdit& edit) {
  if (const auto node = entry.find("node")) {
    if (!edit.type) node->reject(R"(only a light that is added can follow a node; give its "type")");
    edit.node = node->text();
  }
  if (const auto position = entry.find("position")) edit.position = position->point();
  const auto direction = entry.find("direction"), rotation = entry.find("rotation");
  if (direction && rotation) entry.reject(R"(give "direction" or "rotation", not both)");
  if (rotation) edit.rotation = rotation->rotation();
  if (direction) {
    edit.direction = direction->point();
    if (glm::length(*edit.direction) < 1e-20) direction->must_be("longer than zero");
  }
}

void read_angles(const Field& entry, LightEdit& edit) {
  if (const auto angle = entry.find("angle")) {
    const auto diameter = static_cast<float>(angle->number(0, 180));
    if (diameter == 180) angle->must_be("under 180 degrees");
    edit.angular_radius = glm::radians(diameter / 2);
  }
  if (const auto inner = entry.find_float("inner_angle", 0, 90)) edit.inner_angle = glm::radians(*inner);
  if (const auto outer = entry.find_float("outer_angle", 0.01, 90)) edit.outer_angle = glm::radians(*outer);
  if (const auto spread = entry.find_float("spread", 0.1, 180)) edit.half_spread = glm::radians(*spread / 2);
  if (const auto cone = entry.find("cone"))
    edit.has_smoothstep_cone = cone->choice(std::array{"gltf", "smoothstep"}) == 1;
}

glm::vec2 read_size(const Field& field) {
  if (field.is_number()) return glm::dvec2(field.number(least_size, limits::coordinate));
  const std::vector<double> sides = field.numbers(2, least_size, limits::coordinate);
  return {sides[0], sides[1]};
}

}  // namespace

LightEdit read_light_entry(const Field& entry, const std::filesystem::path& folder) {
  entry.allow_keys({"name",     "type",        "mode",        "group",  "position",     "direction",
                    "rotation", "color",       "intensity",   "range",  "falloff",      "radius",
                    "angle",    "inner_angle", "outer_angle", "size",   "double_sided", "cookie",
                    "shadows",  "ies",         "ies_units",   "spread", "cone",         "temperature",
                    "node",     "bounce",      "shadowmask"});
  LightEdit edit{entry["name"].text()};
  if (const auto type = entry.find("type"))
    edit.type = static_cast<LightType>(type->choice(light_type_names));
  if (const auto mode = entry.find("mode"))
    edit.mode = static_cast<LightMode>(mode->choice(light_mode_names));
  edit.group = find_group(entry);
  read_place(entry, edit);
  read_angles(entry, edit);
  if (const auto color = entry.find("color")) edit.color = color->vec3(0, limits::light);
  if (const auto kelvin = entry.find_float("temperature", 1000, 40'000))
    edit.color = edit.color.value_or(glm::vec3(1)) * black_body_color(*kelvin);
  edit.intensity = entry.find_float("intensity", 0, limits::light);
  edit.bounce = entry.find_float("bounce", 0, greatest_bounce);
  edit.range = entry.find_float("range", 0, limits::coordinate);
  edit.falloff = entry.find_float("falloff", 0, 8);
  edit.radius = entry.find_float("radius", 0, limits::coordinate);
  if (const auto size = entry.find("size")) edit.size = read_size(*size);
  edit.double_sided = entry.find_boolean("double_sided");
  edit.shadows = entry.find_boolean("shadows");
  edit.shadowmask = entry.find_boolean("shadowmask");
  if (const auto cookie = entry.find("cookie")) edit.cookie = cookie->path(folder);
  if (const auto ies = entry.find("ies")) edit.ies = ies->path(folder);
  if (const auto units = entry.find("ies_units")) {
    if (!edit.ies) units->reject(R"(it needs "ies" in the same entry)");
    edit.is_peak_given = units->choice(std::array{"candela", "peak"}) == 1;
  }
  return edit;
}

std::optional<std::string> find_group(const Field& entry) {
  const auto field = entry.find("group");
  if (!field) return {};
  std::string name = field->text();
  // The rule for files keeps a name plain. A group may be called "sky", though a file may not.
  if (!name_problem("a" + name).empty() || name.empty() || name[0] == '.')
    field->must_be(R"(a name of under 100 bytes, with no dot at either end and none of / \ : * ? " < > |)");
  return name;
}

}  // namespace probekiln
