// Both are half floats.
#include "formats/exports/volumes.h"

#include <half.h>

#include <algorithm>
#include <numbers>

namespace probekiln {
namespace {

// texel(place, scale) gives four values, which may be negative.
template <typename Texel>
PackedVolume make_volume(const ExportedGrid& grid, glm::ivec3 size, Texel texel) {
  // No coefficient is over the root of 5 times the first.
  float brightest = 0;
  double mean = 0;
  for (const RadianceSh& probe : grid.probes) {
    const glm::vec3 first = probe.coefficients[0];
    brightest = std::max({brightest, 3 * first.r, 3 * first.g, 3 * first.b});
    mean += std::max({first.r, first.g, first.b}) / static_cast<double>(grid.probes.size());
  }
  const float scale = std::ldexp(1.0F, choose_scale_log2(brightest, mean));
  const GridSpec shape{.counts = size};
  HalfImage image;
  for (std::size_t i = 0; i < shape.cell_count(); ++i) {
    const glm::vec4 value = texel(shape.cell(i), scale);
    image.texels.push_back({imath_float_to_half(value.r), imath_float_to_half(value.g),
                            imath_float_to_half(value.b), imath_float_to_half(value.a)});
  }
  return {{.width = size.x,
           .height = size.y,
           .depth = size.z,
           .levels = {pack_image(image, texels::Format::rgba16f)}},
          scale};
}

}  // namespace

PackedVolume three_volume(const ExportedGrid& grid) {
  const glm::ivec3 counts = grid.spec.counts;
  const int slices = counts.z + 2;
  return make_volume(grid, {counts.x, counts.y, 7 * slices}, [&](glm::ivec3 at, float scale) {
    const RadianceSh& probe =
        grid.probes[grid.spec.number({at.x, at.y, std::clamp(at.z % slices - 1, 0, counts.z - 1)})];
    glm::vec4 value(0);
    for (int i = at.z / slices * 4, lane = 0; lane < 4 && i < 27; ++i, ++lane)
      value[lane] = probe.coefficients[i / 3][i % 3] / scale;
    return value;
  });
}

PackedVolume bevy_volume(const ExportedGrid& grid) {
  const glm::ivec3 counts = grid.spec.counts;
  return make_volume(grid, counts * glm::ivec3(1, 2, 3), [&](glm::ivec3 at, float scale) {
    glm::dvec3 normal(0);
    normal[at.z / counts.z] = at.y < counts.y ? 1 : -1;
    const glm::vec3 irradiance =
        grid.probes[grid.spec.number(at % counts)].irradiance(grid.spec.rotation * normal);
    return glm::vec4(glm::max(irradiance, 0.0F) * std::numbers::inv_pi_v<float> / scale, 1);
  });
}

}  // namespace probekiln
