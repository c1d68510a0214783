// Tells our properties from misspelt ones and from other tools'.
#include "formats/markers/properties.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "formats/bake_file/placements.h"
#include "scenes/input/errors.h"
#include "scenes/input/files.h"

namespace probekiln {
namespace {

constexpr const char* own_object = "probekiln";

// What any node may say of itself and of the nodes below it.
constexpr std::array<std::string_view, 3> node_keys = {"contribute", "shadows", "layer"};

bool is_among(std::span<const std::string_view> keys, std::string_view key) {
  return std::find(keys.begin(), keys.end(), key) != keys.end();
}

std::string plain_spelling(std::string_view key) {
  std::string letters = ascii_lower(std::string(key));
  std::erase_if(letters, [](char c) { return c == '_' || c == '-' || c == ' '; });
  return letters;
}

// The same but for case and separators, and for one letter added, dropped, changed or swapped with the next.
bool is_near_miss(std::string_view typed, std::string_view key) {
  const std::string typed_letters = plain_spelling(typed), key_letters = plain_spelling(key);
  if (key_letters.size() < 5) return typed_letters == key_letters;  // "game" is no slip for "name".
  std::string_view a = typed_letters, b = key_letters;
  for (; !a.empty() && !b.empty() && a.front() == b.front(); b.remove_prefix(1)) a.remove_prefix(1);
  for (; !a.empty() && !b.empty() && a.back() == b.back(); b.remove_suffix(1)) a.remove_suffix(1);
  return (a.size() <= 1 && b.size() <= 1) || (a.size() == 2 && b.size() == 2 && a[0] == b[1] && a[1] == b[0]);
}

// Why a property that is not among `keys` looks meant for us, or nothing.
std::string suspicion(const std::string& typed, std::span<const std::string_view> keys) {
  if (is_among(grid_keys, typed)) return "only a grid has it";
  if (is_among(reflection_keys, typed)) return "only a reflection probe has it";
  for (const std::string_view key : keys) {
    if (is_near_miss(typed, key)) return fmt::format("did you mean \"{}\"?", key);
  }
  return typed != own_object && is_near_miss(typed, own_object) ? R"(did you mean "probekiln"?)" : "";
}

}  // namespace

Json read_marker_properties(const std::string& extras, std::span<const std::string_view> keys,
                            const std::string& place, Warnings& warnings) {
  Json settings = Json::object();
  if (extras.empty()) return settings;
  const auto take = [&](const Json& properties, bool all_are_ours) {
    for (const auto& [key, value] : properties.items()) {
      if (value.is_null()) continue;
      if (is_among(keys, key)) {
        settings[key] = value;
        continue;
      }
      std::string reason = suspicion(key, keys);
      if (reason.empty() && all_are_ours && !is_among(node_keys, key))
        reason = "a marker has no such setting";
      if (reason.empty()) continue;
      warnings.push_back({"marker-property",
                          fmt::format("{}: the property {} is ignored; {}", place, describe(key), reason)});
    }
  };
  const Json all = within(place, [&] { return parse_json(extras, JsonStyle::exported); });
  take(all, false);
  if (const auto own = Field(all, place).find(own_object)) {
    if (!own->is_object()) own->must_be("an object");
    take(all[own_object], true);
  }
  return settings;
}

}  // namespace probekiln
