// Writes a .sh9 file.
#pragma once

#include "baker/model/results.h"
#include "scenes/input/files.h"

namespace probekiln {

Bytes encode_grid(const BakedGrid& grid);

}  // namespace probekiln
