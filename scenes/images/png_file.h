// Decodes PNG files. OpenImageIO would let libpng print its errors, so libpng is called directly.
#pragma once

#include <glm/vec2.hpp>

#include "scenes/input/files.h"
#include "scenes/model/image.h"

namespace probekiln {

inline bool is_png(ByteSpan file) {
  return as_text(file).starts_with("\x89PNG");
}

// Reads only the header. The decoders allocate whatever it says, so check it first.
glm::ivec2 png_size(ByteSpan file);

// Colour chunks are ignored, as glTF asks. A panorama keeps all 16 bits, and is decoded as sRGB.
Image decode_png(ByteSpan file);
Panorama decode_png_panorama(ByteSpan file);

}  // namespace probekiln
