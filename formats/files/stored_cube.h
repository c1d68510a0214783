// A baked cube as its files hold it: scaled to fit half floats, and flipped if its settings ask.
#pragma once

#include "baker/model/results.h"

namespace probekiln {

struct HalfImage {
  int width = 0, height = 0;
  std::vector<std::array<std::uint16_t, 4>> texels;  // RGBA.
};

struct StoredCube {
  int scale_log2 = 0;
  std::string settings;           // The value of the files' probekiln.cube key.
  std::vector<HalfImage> levels;  // The six faces, one under another.
};

// Stored texels times 2 to this power are radiance.
int choose_scale_log2(const BakedCube& cube);

int choose_scale_log2(float brightest, double mean);

// Values are held to the range of a half, and never below zero.
std::array<std::uint16_t, 4> to_halves(glm::vec3 value, float alpha = 1);

// The value of the key that says how to read a texture.
std::string settings_text(int scale_log2, const CubeSettings& settings);

StoredCube store_cube(const BakedCube& cube);

// The sharp level as a latitude-longitude image, with the same scale. It is never flipped.
HalfImage store_panorama(const BakedCube& cube);

}  // namespace probekiln
