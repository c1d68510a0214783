// Writes pictures for people to look at.
#pragma once

#include <glm/gtc/type_precision.hpp>

#include "scenes/input/files.h"

namespace probekiln {

// Pixels are sRGB, in rows from the top.
Bytes encode_png(std::span<const glm::u8vec3> pixels, int width);

}  // namespace probekiln
