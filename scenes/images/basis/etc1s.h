// Decodes ETC1S that BasisLZ has compressed.
#pragma once

#include "scenes/input/files.h"
#include "scenes/model/image.h"

namespace probekiln::basis {

// The first of `image_count` images. `shared` is the file's global data, and `level` the data of its largest
// level.
Image decode_etc1s(glm::ivec2 size, std::uint64_t image_count, ByteSpan shared, ByteSpan level);

}  // namespace probekiln::basis
