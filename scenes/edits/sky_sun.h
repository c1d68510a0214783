// Finds the sun in a sky image, and cuts it out.
#pragma once

#include <optional>

#include "scenes/model/edits.h"

namespace probekiln {

// The sky's sun as a directional light, or nothing if no small spot stands out. Unless the mode is `keep`,
// the sky loses just the light that is returned.
std::optional<Light> extract_sun(Sky& sky, SunMode mode);

}  // namespace probekiln
