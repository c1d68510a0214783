// Textures of Basis Universal in KTX2 files, as KHR_texture_basisu has them.
#pragma once

#include "scenes/input/files.h"
#include "scenes/model/image.h"

namespace probekiln {

bool is_ktx2(ByteSpan file);
glm::ivec2 ktx2_size(ByteSpan file);

// Its largest level.
Image decode_ktx2(ByteSpan file);

}  // namespace probekiln
