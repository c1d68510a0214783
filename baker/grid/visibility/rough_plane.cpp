// Starts from the mean normal of what leaks. The faces that a probe sees lean toward it, so the plane is then
// fitted to their places, by least squares over a narrowing band.
#include "baker/grid/visibility/fit_occluders.h"

#include "baker/grid/visibility/plane_fit.h"

namespace probekiln {
namespace {

// In cells. The plane stands this far back, so that it does not cut off the corners on the probe's side.
constexpr float setback = 0.015F;

Plane fitted_to_hits(const ProbeView& view, const Plane& plane, glm::vec3 middle, float band) {
  PlaneFit fit(plane, middle);
  for (const ProbeView::Line& line : view.lines()) {
    if (!std::isfinite(line.hit)) continue;
    // Far hits are sparse and count for more, but those far from the middle may be of something else.
    const glm::vec3 point = view.hit_point(line), from = point - middle;
    fit.add(point,
            std::max(1 - square(plane.depth(point) / band), 0.0F) * line.hit / (0.3F + glm::dot(from, from)));
  }
  return fit.plane();
}

}  // namespace

Plane rough_plane(const ProbeView& view, std::span<const float> leaks, const ProbeView::Line& center) {
  glm::vec3 normal(0), middle(0);
  float total = 0;
  for (std::size_t i = 0; i < leaks.size(); ++i) {
    const ProbeView::Line& line = view.lines()[i];
    if (leaks[i] == 0 || glm::dot(line.direction, center.direction) < 0.5F ||
        glm::distance(view.hit_point(line), view.hit_point(center)) > 0.7F)
      continue;
    normal += (line.face.normal + 1e-3F * center.direction) * leaks[i];
    middle += view.hit_point(line) * leaks[i];
    total += leaks[i];
  }
  normal = glm::normalize(normal);
  middle /= total;
  Plane plane{normal, glm::dot(normal, middle)};
  for (const float band : {0.25F, 0.15F, 0.1F}) plane = fitted_to_hits(view, plane, middle, band);
  plane.distance += setback;
  return plane;
}

}  // namespace probekiln
