// Decodes UASTC.
#pragma once

#include "scenes/images/basis/blocks.h"
#include "scenes/input/files.h"

namespace probekiln::basis {

constexpr std::size_t uastc_block_bytes = 16;

Block decode_uastc_block(ByteSpan bytes);

}  // namespace probekiln::basis
