// The property is checked as the key of a bake file's rule.
#include "formats/markers/door_properties.h"

#include <nlohmann/json.hpp>

#include "formats/bake_file/scene_edits.h"
#include "scenes/input/errors.h"
#include "scenes/input/json_text.h"

namespace probekiln {
namespace {

std::optional<DoorMark> read_property(const Json& value, const char* place) {
  const std::optional<bool> flag = flag_of(value);
  const Json plain = flag ? Json(*flag) : value;
  return read_door(Field(plain, place));
}

}  // namespace

void apply_door_properties(Scene& scene) {
  for (Node& node : scene.nodes) {
    if (node.extras.find("\"door\"") == std::string::npos) continue;
    const Json all = Json::parse(node.extras, nullptr, false);
    if (all.contains("probekiln") && all["probekiln"].contains("door") &&
        !all["probekiln"]["door"].is_null()) {
      node.door = within(fmt::format("node {}", describe(node.label())),
                         [&] { return read_property(all["probekiln"]["door"], "extras.probekiln.door"); });
    } else if (all.contains("door")) {
      // Outside the "probekiln" object it may be another tool's, and a number may be the door's own.
      try {
        if (!all["door"].is_number() || all["door"] == 1) node.door = read_property(all["door"], "");
        if (node.door) node.door->is_sure = false;
      } catch (const InputError&) {  // NOLINT(bugprone-empty-catch)
      }
    }
  }
}

}  // namespace probekiln
