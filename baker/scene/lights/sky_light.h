// The sky as a source of light.
#pragma once

#include "baker/math/distribution.h"
#include "baker/scene/lights/light_sample.h"
#include "runtime/conventions/cube_layout.h"
#include "scenes/model/light.h"

namespace probekiln {

// A sky's sun is whatever is far brighter than its mean, and only that is sampled. Scattered rays find the
// rest about as well, and indoors they learn where the windows are. As with a wide lamp, only rays that are
// drawn more densely than glossy_density also look for the sun.
class SkyLight {
 public:
  explicit SkyLight(const Sky& sky);

  [[nodiscard]] bool has_sun() const { return !rows_.empty(); }
  [[nodiscard]] float mean_radiance() const { return mean_radiance_; }  // Of an image, over all directions.
  [[nodiscard]] bool is_black() const {
    return image_.texels.size() == 1 && image_.texels[0] == glm::vec3(0);
  }
  [[nodiscard]] glm::vec3 radiance(glm::vec3 direction) const;

  // Without the sun, and averaged over about three degrees. It is quick, since it stays in the processor's
  // cache.
  [[nodiscard]] glm::vec3 blurred_radiance(glm::vec3 direction) const {
    if (blurred_.empty()) return image_.texels[0];
    return blurred_[cube::texel_index(cube::face_point_of(direction.x, direction.y, direction.z),
                                      blurred_size)];
  }

  [[nodiscard]] LightSample sample(glm::vec2 u) const;

  // The density of sample() at a direction that has this radiance. Zero outside the sun.
  [[nodiscard]] float density(glm::vec3 radiance) const { return sun_brightness(radiance) * density_scale_; }

 private:
  static constexpr int blurred_size = 32;  // Of a cube.

  [[nodiscard]] float sun_brightness(glm::vec3 radiance) const {
    return mean_component(radiance) > least_sun_ ? mean_component(radiance) : 0;
  }
  [[nodiscard]] double solid_angle(std::size_t row) const;
  void tabulate_sun();
  void blur();

  const Panorama& image_;
  float turn_;  // In widths of the image.
  float mean_radiance_ = 0, least_sun_ = 0, density_scale_ = 0;
  std::vector<float> row_heights_;  // The y at each edge between rows.
  Distribution rows_;
  struct SunRow {
    int row;
    std::vector<int> columns;  // Those in the sun.
    Distribution chances;
  };
  std::vector<SunRow> sun_rows_;
  std::vector<glm::vec3> blurred_;
};

}  // namespace probekiln
