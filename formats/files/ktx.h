// Writes cubes as KTX2 and KTX 1.
#pragma once

#include "formats/files/stored_cube.h"
#include "scenes/input/files.h"

namespace probekiln {

Bytes encode_ktx2(const StoredCube& cube);
Bytes encode_ktx1(const StoredCube& cube);

}  // namespace probekiln
