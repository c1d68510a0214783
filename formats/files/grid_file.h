// Writes a .sh9 file.
#pragma once

#include "baker/model/results.h"
#include "scenes/input/files.h"

namespace probekiln {

Bytes encode_grid(const BakedGrid& grid);

// The number that each probe has in that file.
std::vector<std::uint32_t> stored_places(const BakedGrid& grid);

}  // namespace probekiln
