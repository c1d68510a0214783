// The points' own noise is in the figures, so they err a little high.
#include "baker/grid/fit/seen_error.h"

#include "baker/math/quantile.h"
#include "baker/math/warps.h"

namespace probekiln {
namespace {

constexpr struct {
  std::size_t points_a_check = 12;
  float least_trust = 0.5F;
  std::size_t fewest_points = 16;
  float floor = 0.05F;  // Of the median light. Darker crannies are judged as if they had this much.
} judging;

}  // namespace

FitPoints hold_back_checks(const LayerLight& layer, std::vector<SeenPoint>& checks) {
  FitPoints fit;
  std::size_t on_surfaces = 0;
  for (const BlockLight& block : layer.blocks) {
    for (const SeenPoint& point : block.points) {
      fit.numbers.push_back(FitPoints::held_back);
      if (point.is_for_sun || ++on_surfaces % judging.points_a_check != 0) {
        fit.numbers.back() = static_cast<std::uint32_t>(fit.points.size());
        fit.points.push_back(point);
      } else if (on_surfaces / judging.points_a_check > checks.size()) {
        checks.push_back(point);
      } else {
        SeenPoint& sum = checks[on_surfaces / judging.points_a_check - 1];
        sum = {sum.cells, sum.normal, sum.irradiance + point.irradiance, std::max(sum.trust, point.trust),
               sum.sunlight + point.sunlight};
      }
    }
  }
  return fit;
}

SeenError measure_seen_error(const BakedGrid& grid, const GridLayout& layout,
                             std::span<const SeenPoint> points) {
  const Blends blends(grid.spec, layout, points);
  std::vector<float> errors, truths;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const SeenPoint& point = points[i];
    if (point.trust < judging.least_trust || blends.of_point(i).empty()) continue;
    glm::vec3 shown(0), truth = point.irradiance;
    SunShare share{glm::vec3(0)};
    for (const auto& [probe, weight] : blends.of_point(i)) {
      shown += grid.probes[probe].irradiance(point.normal) * weight;
      if (!grid.sun) continue;
      share.tint += grid.sun->shares[probe].tint * weight;
      share.exposure += grid.sun->shares[probe].exposure * weight;
    }
    if (grid.sun) {
      const glm::vec3 full =
          grid.sun->light.irradiance * std::max(glm::dot(grid.sun->light.toward, point.normal), 0.0F);
      shown += full * share.tint * std::clamp(share.exposure, 0.0F, 1.0F);
      truth += full * point.sunlight;
    }
    errors.push_back(mean_component(glm::abs(shown - truth)));
    truths.push_back(mean_component(truth));
  }
  if (errors.size() < judging.fewest_points) return {};
  const float floor = judging.floor * quantile(truths, 0.5F) + 1e-30F;
  for (std::size_t i = 0; i < errors.size(); ++i) errors[i] /= std::max(truths[i], floor);
  return {static_cast<std::uint32_t>(errors.size()), quantile(errors, 0.5F), quantile(errors, 0.75F)};
}

}  // namespace probekiln
