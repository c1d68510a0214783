// Picks a marker's settings out of its custom properties, which it shares with other tools.
#pragma once

#include <span>

#include "scenes/input/json_text.h"
#include "scenes/model/warning.h"

namespace probekiln {

// An object of the members of `extras` that are among `keys`. Those of its "probekiln" object win over the
// direct ones. A member that is left out, but looks meant for us, gets a warning that starts with `place`.
Json read_marker_properties(const std::string& extras, std::span<const std::string_view> keys,
                            const std::string& place, Warnings& warnings);

}  // namespace probekiln
