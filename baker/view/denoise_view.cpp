// Wavelet shrinkage. Wider and wider blurs, which keep to one surface, split the picture into bands of
// detail. The difference between the halves measures the noise in each band, and a band fades where that is
// most of it.
#include "baker/view/denoise_view.h"

#include "baker/sampling/warps.h"
#include "baker/work/parallel.h"

namespace probekiln {
namespace {

constexpr int widest_step = 32;

// Detail is dropped unless its energy is this many times that of the noise.
constexpr float least_detail = 3;

// How far from a pixel's plane another may lie, for each pixel between them, in the widths of a pixel.
constexpr double plane_tolerance = 0.3;

constexpr std::array<float, 5> spline_kernel = {1, 4, 6, 4, 1};

class SurfaceTaps {
 public:
  SurfaceTaps(const View& view, glm::dvec3 eye, int step) : view_(view), eye_(eye), step_(step) {}

  // Calls visit(index, weight, likeness) for the pixels around pixel `i`, and for itself.
  template <typename Visit>
  void around(std::size_t i, Visit visit) const {
    const ViewPixel& center = view_.pixels[i];
    const double tolerance =
        plane_tolerance * step_ * 2 * pi / view_.width * glm::distance(center.position, eye_);
    const glm::ivec2 at(i % view_.width, i / view_.width);
    visit(i, square(spline_kernel[2]), 1.0F);
    for (int tap = 0; tap < 25; ++tap) {
      const int x = at.x + (tap % 5 - 2) * step_, y = at.y + (tap / 5 - 2) * step_;
      if (tap == 12 || x < 0 || x >= view_.width || y < 0 || y >= view_.height) continue;
      const std::size_t index = static_cast<std::size_t>(y) * view_.width + x;
      const ViewPixel& other = view_.pixels[index];
      const double off_plane =
          std::abs(glm::dot(other.position - center.position, glm::dvec3(center.face_normal)));
      const float alike = 4 * glm::dot(other.normal, center.normal) - 3;
      if (other.is_surface && alike > 0 && off_plane < tolerance)
        visit(index, spline_kernel[tap % 5] * spline_kernel[tap / 5],
              square(alike) * (1 - square(static_cast<float>(off_plane / tolerance))));
    }
  }

 private:
  const View& view_;
  glm::dvec3 eye_;
  int step_;
};

PixelHalves blurred_pixel(const SurfaceTaps& taps, const std::vector<PixelHalves>& halves, std::size_t i) {
  PixelHalves sum{};
  float total = 0;
  taps.around(i, [&](std::size_t other, float weight, float likeness) {
    for (int half = 0; half < 2; ++half) sum[half] += halves[other][half] * (weight * likeness);
    total += weight * likeness;
  });
  return {sum[0] / total, sum[1] / total};
}

glm::vec3 trusted_detail(const SurfaceTaps& taps, const std::vector<PixelHalves>& detail, std::size_t i) {
  double energy = 0, noise = 0;
  taps.around(i, [&](std::size_t other, float, float likeness) {
    const glm::dvec3 sum = detail[other][0] + detail[other][1],
                     difference = detail[other][0] - detail[other][1];
    energy += likeness * glm::dot(sum, sum);
    noise += likeness * glm::dot(difference, difference);
  });
  if (!(energy > least_detail * noise)) return glm::vec3(0);
  return (detail[i][0] + detail[i][1]) *
         static_cast<float>((1 - std::pow(least_detail * noise / energy, 2)) / 2);
}

}  // namespace

void denoise_view(std::vector<PixelHalves> halves, glm::dvec3 eye, View& view) {
  const auto each_surface = [&](auto work) {
    parallel_each(halves.size(), [&](std::size_t i) {
      if (view.pixels[i].is_surface) work(i);
    });
  };
  std::vector<PixelHalves> coarse(halves.size());
  std::vector<glm::vec3> kept(halves.size());
  for (int step = 1; step <= widest_step; step *= 2) {
    const SurfaceTaps taps(view, eye, step);
    each_surface([&](std::size_t i) { coarse[i] = blurred_pixel(taps, halves, i); });
    each_surface([&](std::size_t i) {
      halves[i] = {halves[i][0] - coarse[i][0], halves[i][1] - coarse[i][1]};
    });
    each_surface([&](std::size_t i) { kept[i] += trusted_detail(taps, halves, i); });
    halves.swap(coarse);
  }
  each_surface([&](std::size_t i) {
    view.pixels[i].irradiance = glm::max(kept[i] + (halves[i][0] + halves[i][1]) / 2.0F, 0.0F);
  });
}

}  // namespace probekiln
