// Looks up and importance-samples a panorama, whose texels are each of one radiance.
#include "baker/scene/lights/sky_light.h"

#include <numeric>

#include "baker/cpu/parallel.h"

namespace probekiln {
namespace {

constexpr float least_sun_ratio = 24;  // To the mean radiance.
constexpr int blur_samples_a_side = 8;

float fractional(float value) {
  return value - std::floor(value);
}

double height_of_edge(std::size_t row, int rows) {
  return std::cos(std::numbers::pi * static_cast<double>(row) / rows);
}

}  // namespace

SkyLight::SkyLight(const Sky& sky) : image_(sky.radiance), turn_(fractional(sky.rotation / (2 * pi))) {
  if (image_.texels.size() == 1) return;
  std::vector<double> sums(image_.height);
  parallel_each(sums.size(), [&](std::size_t row) {
    for (const glm::vec3& texel : std::span(image_.texels).subspan(row * image_.width, image_.width))
      sums[row] += mean_component(texel);
    sums[row] *= solid_angle(row);
  });
  mean_radiance_ =
      static_cast<float>(std::accumulate(sums.begin(), sums.end(), 0.0) / (4 * std::numbers::pi));
  least_sun_ = least_sun_ratio * mean_radiance_;
  tabulate_sun();
  blur();
}

double SkyLight::solid_angle(std::size_t row) const {
  return (height_of_edge(row, image_.height) - height_of_edge(row + 1, image_.height)) * 2 *
         std::numbers::pi / image_.width;
}

void SkyLight::tabulate_sun() {
  sun_rows_.resize(image_.height);
  parallel_each(sun_rows_.size(), [&](std::size_t i) {
    SunRow& row = sun_rows_[i] = {static_cast<int>(i)};
    std::vector<double> weights;
    for (int column = 0; column < image_.width; ++column) {
      const float weight = sun_brightness(image_.at(column, row.row));
      if (weight == 0) continue;
      row.columns.push_back(column);
      weights.push_back(weight);
    }
    row.chances = Distribution(weights);
  });
  std::erase_if(sun_rows_, [](const SunRow& row) { return row.columns.empty(); });
  std::vector<double> row_weights;
  row_weights.reserve(sun_rows_.size());
  for (const SunRow& row : sun_rows_) row_weights.push_back(row.chances.total() * solid_angle(row.row));
  for (int row = 0; row <= image_.height; ++row)
    row_heights_.push_back(static_cast<float>(height_of_edge(row, image_.height)));
  if (Distribution rows(row_weights); rows.total() > 1e-30) {
    density_scale_ = static_cast<float>(1 / rows.total());
    rows_ = std::move(rows);
  }
}

void SkyLight::blur() {
  blurred_.resize(cube::texel_index(cube::face_count, 0, 0, blurred_size));
  parallel_each(blurred_.size(), [&](std::size_t texel) {
    const glm::vec2 corner(texel % blurred_size, texel / blurred_size % blurred_size);
    glm::vec4 sum(0);
    for (int i = 0; i < blur_samples_a_side * blur_samples_a_side; ++i) {
      const glm::vec2 at =
          corner + (glm::vec2(glm::ivec2(i % blur_samples_a_side, i / blur_samples_a_side)) + 0.5F) /
                       float{blur_samples_a_side};
      const auto d = cube::direction_of({static_cast<int>(texel / blurred_size / blurred_size),
                                         cube::face_coordinate(at.x, blurred_size),
                                         cube::face_coordinate(at.y, blurred_size)});
      const glm::vec3 found = radiance(glm::normalize(glm::vec3(d[0], d[1], d[2])));
      sum += glm::vec4(density(found) > 0 ? glm::vec3(0) : found, 1);
    }
    blurred_[texel] = glm::vec3(sum) / sum.w;
  });
}

glm::vec3 SkyLight::radiance(glm::vec3 direction) const {
  if (image_.texels.size() == 1) return image_.texels[0];
  // A right-handed turn about +Y carries +X toward -Z, which is leftward in the image.
  const float across = fractional(std::atan2(direction.z, direction.x) / (2 * pi) + 0.5F + turn_);
  const float down = std::acos(std::clamp(direction.y, -1.0F, 1.0F)) / pi;
  const auto cell = [](float t, int size) {
    return std::min(static_cast<int>(t * static_cast<float>(size)), size - 1);
  };
  return image_.at(cell(across, image_.width), cell(down, image_.height));
}

LightSample SkyLight::sample(glm::vec2 u) const {
  const Distribution::Pick down = rows_.pick(u.y);
  const SunRow& row = sun_rows_[down.index];
  const Distribution::Pick along = row.chances.pick(u.x);
  const int column = row.columns[along.index];
  const float across = (static_cast<float>(column) + along.remainder) / static_cast<float>(image_.width);
  const float height = glm::mix(row_heights_[row.row], row_heights_[row.row + 1], down.remainder);
  const glm::vec3 radiance = image_.at(column, row.row);
  const float sample_density = density(radiance);
  if (!(sample_density > 0)) return {};
  return {panorama_direction(across - turn_ + (across < turn_ ? 1.0F : 0.0F), height), infinity,
          radiance / sample_density, sample_density, glossy_density};
}

}  // namespace probekiln
