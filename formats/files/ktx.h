// Writes textures as KTX2, and cubes as KTX 1.
#pragma once

#include "formats/files/packed_image.h"

namespace probekiln {

Bytes encode_ktx2(const PackedTexture& texture);

// Filament's reader wants R11G11B10 named by its internal format throughout, which OpenGL does not allow.
enum class Ktx1Dialect { standard, filament };

Bytes encode_ktx1(const PackedTexture& cube, Ktx1Dialect dialect = Ktx1Dialect::standard);

}  // namespace probekiln
