// Values as they appear in the JSON that probekiln writes.
#pragma once

#include <nlohmann/json.hpp>
#include <set>

#include "baker/model/results.h"

namespace probekiln {

// Keys stay in the order written, and a float prints with no more digits than it has.
using OutputJson = nlohmann::basic_json<nlohmann::ordered_map, std::vector, std::string, bool, std::int64_t,
                                        std::uint64_t, float>;

inline OutputJson json_of(glm::vec3 v) {
  return {v.x, v.y, v.z};
}
inline OutputJson json_of(glm::quat q) {
  return {q.x, q.y, q.z, q.w};
}

inline OutputJson json_of(const RadianceSh& sh) {
  OutputJson list;
  for (const glm::vec3& coefficient : sh.coefficients) list.push_back(json_of(coefficient));
  return list;
}

inline OutputJson json_of(const SeenError& seen) {
  if (seen.points == 0) return {};
  return {{"points", seen.points}, {"median", seen.median}, {"upper_quartile", seen.upper_quartile}};
}

inline OutputJson json_of(const Box& box) {
  return {{"center", json_of(glm::vec3(box.center))},
          {"half_size", json_of(glm::vec3(box.half_size))},
          {"rotation", json_of(glm::quat(box.rotation))}};
}

// The keys of a reflection probe's volume, as a bake file has them.
inline OutputJson json_of(const Volume& volume) {
  if (volume.is_sphere)
    return {{"radius", volume.box.half_size.x}, {"margin", volume.margin[0]}, {"priority", volume.priority}};
  return {{"box", json_of(volume.box)}, {"margin", volume.margin}, {"priority", volume.priority}};
}

// Paths need not be valid UTF-8, and must not stop the output.
inline std::string to_text(const OutputJson& json, int indent = -1) {
  return json.dump(indent, ' ', false, OutputJson::error_handler_t::replace) + "\n";
}

// At any depth, in lists too.
inline std::set<std::string> strings_under_keys(const OutputJson& json, const std::set<std::string>& keys) {
  std::set<std::string> found;
  for (std::vector<std::pair<const OutputJson*, bool>> left = {{&json, false}}; !left.empty();) {
    const auto [value, is_wanted] = left.back();
    left.pop_back();
    if (is_wanted && value->is_string()) found.insert(value->get<std::string>());
    for (auto item = value->begin(); value->is_structured() && item != value->end(); ++item)
      left.emplace_back(&*item, value->is_object() ? keys.contains(item.key()) : is_wanted);
  }
  return found;
}

}  // namespace probekiln
