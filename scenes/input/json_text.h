// Turns text into JSON, within the limits.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>

namespace probekiln {

using Json = nlohmann::json;

enum class JsonStyle {
  exported,  // Plain JSON.
  // Comments and trailing commas are allowed. A key given twice is an error, since either value might be
  // meant.
  typed,
};

Json parse_json(std::string_view bytes, JsonStyle style);

// A short rendering of a value for a message.
std::string describe(const Json& value);

// Blender's custom properties give a boolean as a number, or as the word that the artist typed.
std::optional<bool> flag_of(const Json& value);

}  // namespace probekiln
