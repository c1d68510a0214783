// Rows are run-length coded, with only literal runs, since some readers take no flat rows.
#include "formats/exports/radiance_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <glm/common.hpp>

namespace probekiln {
namespace {

glm::u8vec4 to_rgbe(glm::vec3 value) {
  const float greatest = std::max({value.r, value.g, value.b});
  if (!(greatest > 1e-32F)) return glm::u8vec4(0);
  const int exponent = std::ilogb(greatest) + 1;
  return {glm::clamp(glm::round(value * std::ldexp(256.0F, -exponent)), 0.0F, 255.0F), exponent + 128};
}

}  // namespace

Bytes encode_radiance_file(const Panorama& image) {
  constexpr int longest_run = 128;
  const std::string header =
      fmt::format("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {} +X {}\n", image.height, image.width);
  Bytes file(header.begin(), header.end());
  for (int row = 0; row < image.height; ++row) {
    for (const int byte : {2, 2, image.width >> 8, image.width & 255})
      file.push_back(static_cast<std::uint8_t>(byte));
    for (int channel = 0; channel < 4; ++channel) {
      for (int column = 0; column < image.width; ++column) {
        if (column % longest_run == 0)
          file.push_back(static_cast<std::uint8_t>(std::min(image.width - column, longest_run)));
        file.push_back(to_rgbe(image.at(column, row))[channel]);
      }
    }
  }
  return file;
}

}  // namespace probekiln
