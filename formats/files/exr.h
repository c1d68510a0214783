// Writes cubes and panoramas as OpenEXR, and describes such files.
#pragma once

#include "formats/files/stored_cube.h"
#include "scenes/input/files.h"

namespace probekiln {

Bytes encode_exr_cube(const StoredCube& cube);
Bytes encode_exr_panorama(const HalfImage& panorama, int scale_log2);

Bytes encode_exr_lightmap(const StoredCube& page);
Bytes encode_exr_floats(const Panorama& image);

struct ExrPart {
  std::string name;
  int width, height;
  float scale;
};

// Reads every texel, and fails if the file is damaged.
std::vector<ExrPart> describe_exr(const std::filesystem::path& path);

}  // namespace probekiln
