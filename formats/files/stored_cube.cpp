// Scales, flips and rounds cubes.
#include "formats/files/stored_cube.h"

#include <fmt/core.h>
#include <half.h>

#include <numbers>

#include "runtime/conventions/file_layout.h"

namespace probekiln {
namespace {

constexpr float largest_half = 65504;

// Halves lose precision below 2^-14. A mean above this leaves room for shadows under it.
constexpr double dimmest_mean = 0x1p-8;

// The texel that looks the same way as this one once an axis is negated.
std::size_t mirrored(int face, int column, int row, int size, cube::Flip flip) {
  auto d = cube::direction_of({face, cube::face_coordinate(static_cast<float>(column) + 0.5F, size),
                               cube::face_coordinate(static_cast<float>(row) + 0.5F, size)});
  d[flip == cube::Flip::x ? 0 : 2] *= -1;
  return cube::texel_index(cube::face_point_of(d[0], d[1], d[2]), size);
}

HalfImage store_level(const CubeImage& level, float gain, cube::Flip flip) {
  HalfImage image{level.size, level.size * cube::face_count, {}};
  image.texels.reserve(level.texels.size());
  for (int row = 0; row < image.height; ++row) {
    for (int column = 0; column < image.width; ++column) {
      const std::size_t source = flip == cube::Flip::none
                                     ? image.texels.size()
                                     : mirrored(row / level.size, column, row % level.size, level.size, flip);
      image.texels.push_back(to_halves(level.texels[source] * gain));
    }
  }
  return image;
}

}  // namespace

std::array<std::uint16_t, 4> to_halves(glm::vec3 value, float alpha) {
  const auto bits = [](float c) { return imath_float_to_half(c > 0 ? std::min(c, largest_half) : 0); };
  return {bits(value.r), bits(value.g), bits(value.b), bits(alpha)};
}

int choose_scale_log2(const BakedCube& cube) {
  float brightest = 0;
  double sum = 0;
  for (const CubeImage& level : cube.levels) {
    for (const glm::vec3& texel : level.texels) brightest = std::max({brightest, texel.r, texel.g, texel.b});
  }
  for (const glm::vec3& texel : cube.levels[0].texels) sum += std::max({texel.r, texel.g, texel.b});
  return choose_scale_log2(brightest, sum / static_cast<double>(cube.levels[0].texels.size()));
}

int choose_scale_log2(float brightest, double mean) {
  if (brightest == 0) return 0;
  const auto to_fit = static_cast<int>(std::ceil(std::log2(double{brightest} / largest_half)));
  const int to_resolve = mean > 0 && mean < dimmest_mean ? std::ilogb(mean) : 0;
  return std::clamp(std::max(to_fit, to_resolve), -layout::max_scale_log2, layout::max_scale_log2);
}

std::string settings_text(int scale_log2, const CubeSettings& settings) {
  return fmt::format("version={};scale_log2={};flip={};curve={}", layout::format_version, scale_log2,
                     cube::flip_names[static_cast<int>(settings.flip)],
                     cube::curve_names[static_cast<int>(settings.curve)]);
}

StoredCube store_cube(const BakedCube& cube) {
  const CubeSettings& settings = cube.spec.cube;
  StoredCube stored{choose_scale_log2(cube)};
  stored.settings = settings_text(stored.scale_log2, settings);
  for (const CubeImage& level : cube.levels) {
    stored.levels.push_back(store_level(level, std::ldexp(1.0F, -stored.scale_log2), settings.flip));
  }
  return stored;
}

HalfImage store_panorama(const BakedCube& cube) {
  const CubeImage& sharp = cube.levels[0];
  HalfImage image{4 * sharp.size, 2 * sharp.size, {}};
  // Each texel is the mean of 2 x 2 bilinear samples, so a small sun keeps its energy.
  const float gain = std::ldexp(0.25F, -choose_scale_log2(cube));
  std::vector<glm::vec2> circle;
  for (int i = 0; i < 2 * image.width; ++i) {
    const double angle = std::numbers::pi * (i + 0.5) / image.width;
    circle.emplace_back(std::cos(angle), std::sin(angle));
  }
  for (int row = 0; row < image.height; ++row) {
    for (int column = 0; column < image.width; ++column) {
      glm::vec3 sum(0);
      for (int sample = 0; sample < 4; ++sample) {
        const glm::vec2 polar = circle[2 * row + sample / 2],
                        flat = -circle[2 * column + sample % 2] * polar.y;
        cube::bilinear_texels(cube::face_point_of(flat.x, polar.x, flat.y), sharp.size,
                              [&](std::size_t texel, float weight) { sum += sharp.texels[texel] * weight; });
      }
      image.texels.push_back(to_halves(sum * gain));
    }
  }
  return image;
}

}  // namespace probekiln
