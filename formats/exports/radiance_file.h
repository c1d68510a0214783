// Writes Radiance's .hdr pictures.
#pragma once

#include "scenes/input/files.h"
#include "scenes/model/image.h"

namespace probekiln {

Bytes encode_radiance_file(const Panorama& image);

}  // namespace probekiln
