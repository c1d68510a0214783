// Images in the formats that a GPU samples.
#pragma once

#include "formats/files/stored_cube.h"
#include "scenes/input/files.h"

namespace probekiln {

// For BC6H, the image is squares that lie one under another.
Bytes pack_image(const HalfImage& image, texels::Format format);

struct PackedTexture {
  texels::Format format{};
  int width = 0, height = 0;
  int depth = 0;  // Only for a volume.
  int faces = 1;
  std::vector<Bytes> levels;
  std::vector<std::pair<std::string, std::string>> pairs;  // In the order of their keys' code points.
  float error = 0;  // That the format adds to half floats: RMS over the worst level, relative to each texel.
};

PackedTexture pack_cube(const StoredCube& cube, texels::Format format);

}  // namespace probekiln
