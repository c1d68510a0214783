// Each property is checked as the key of a bake file's light.
#include "formats/markers/lamp_properties.h"

#include <nlohmann/json.hpp>

#include "formats/bake_file/light_entries.h"
#include "scenes/input/errors.h"

namespace probekiln {
namespace {

void set_property(const char* key, const Json& value, Light& lamp) {
  const Json entry = {{"name", ""}, {key, value}};
  const LightEdit edit = read_light_entry(Field(entry, ""), {});
  lamp.mode = edit.mode.value_or(lamp.mode);
  lamp.group = edit.group.value_or(lamp.group);
  lamp.has_shadowmask = edit.shadowmask.value_or(lamp.has_shadowmask);
  if (lamp.type == LightType::directional) {
    lamp.angular_radius = edit.angular_radius.value_or(lamp.angular_radius);
  } else {
    lamp.radius = edit.radius.value_or(lamp.radius);
  }
}

// Outside the "probekiln" object, a property may be another tool's.
void take_properties(const Node& node, Light& lamp, Warnings& warnings) {
  const Json all = node.extras.empty() ? Json() : Json::parse(node.extras, nullptr, false);
  const std::string place = fmt::format("the lamp {}", describe(node.label()));
  for (const char* key : lamp_property_names) {
    if (all.contains("probekiln") && all["probekiln"].contains(key)) {
      within(place, [&] { set_property(key, all["probekiln"][key], lamp); });
    } else if (all.contains(key)) {
      try {
        set_property(key, all[key], lamp);
      } catch (const InputError& error) {
        warnings.push_back(
            {"lamp-property", fmt::format("{}: a property is ignored: {}", place, error.what())});
      }
    }
  }
}

}  // namespace

void apply_lamp_properties(Scene& scene, Warnings& warnings) {
  for (Light& lamp : scene.lights) {
    if (lamp.node < 0) continue;
    const Node& node = scene.nodes[lamp.node];
    take_properties(node, lamp, warnings);
    // Up to 3.4, Blender puts a lamp on a child of its object.
    if (node.parent >= 0 && node.name == scene.nodes[node.parent].name + "_Orientation")
      take_properties(scene.nodes[node.parent], lamp, warnings);
  }
}

}  // namespace probekiln
