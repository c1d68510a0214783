// Decodes textures and sky images. Bad or oversized input throws an InputError.
#pragma once

#include "scenes/input/files.h"
#include "scenes/model/edits.h"
#include "scenes/model/warning.h"

namespace probekiln {

// Both take PNG, JPEG, WebP, AVIF, DDS or KTX2, whatever the file is called. Counting reads only the header.
std::uint64_t count_texels(ByteSpan file);
Image decode_texture(ByteSpan file);

// Floating-point images are linear, and integer ones sRGB. Negative texels count as zero.
Sky load_sky(const SkySource& source, Warnings& warnings);

}  // namespace probekiln
