// Least squares through the surfaces near the plane, hidden ones too, since a probe sees little but crests.
#include "baker/grid/visibility/fit_occluders.h"

#include "baker/grid/visibility/plane_fit.h"
#include "baker/math/quantile.h"

namespace probekiln {
namespace {

constexpr struct {
  // In cells: the shallowest folds that the bias does not clear, the deepest, and what is added to those
  // found.
  float shallowest = 0.03F, deepest = 0.4F, spare = 0.03F;
  float least_cosine = 0.2F;  // Floors and walls that meet the sheet are square to it.
  float strays = 0.02F;       // The fraction of the points at each end that are taken for something else.
  std::size_t fewest_points = 12;
  int rounds = 5;
  // It is tried at spots this many cells apart. Cloth may have two layers, within so many cells.
  float spot_gap = 0.29F, thickest = 0.05F;
  // Of the spots: the fewest on it, and the fraction of those that may find more behind.
  int fewest_spots = 6;
  float most_layered = 0.25F;
  float least_bent = 0.08F, most_flat = 0.3F;  // Of the pairs of them.
} folding;

std::vector<glm::vec3> points_near(const ProbeView& view, const Plane& plane) {
  std::vector<glm::vec3> points;
  for (const auto& [point, normal] : view.crossings()) {
    if (std::abs(plane.depth(point)) < folding.deepest &&
        std::abs(glm::dot(normal, plane.normal)) > folding.least_cosine)
      points.push_back(point);
  }
  return points;
}

using Crossing = ProbeView::Crossing;

// The fraction of the pairs of spots that pass a test.
template <typename Test>
float of_pairs(std::span<const Crossing> spots, Test test) {
  float count = 0;
  for (const Crossing& a : spots)
    count += static_cast<float>(std::ranges::count_if(spots, [&](const Crossing& b) { return test(a, b); }));
  return count / square(static_cast<float>(spots.size()));
}

// Flat walls, and shells that bend only one way, are better served by their own planes.
bool is_wavy(std::span<const Crossing> spots) {
  const auto bends = [&](float way) {
    return of_pairs(spots, [way](const Crossing& a, const Crossing& b) {
             return way * glm::dot(a.normal - b.normal, a.point - b.point) > ProbeView::flat;
           }) > folding.least_bent;
  };
  return bends(1) && bends(-1) && of_pairs(spots, [](const Crossing& a, const Crossing& b) {
                                    return glm::dot(a.normal, b.normal) > 0.995F &&
                                           std::abs(glm::dot(a.normal, a.point - b.point)) < ProbeView::flat;
                                  }) < folding.most_flat;
}

// Whether it is one surface, with a height at each spot.
bool is_one_wavy_surface(const ProbeView& view, const Occluder& sheet) {
  const Frame frame(sheet.face.normal);
  const glm::vec3 across = sheet.face.normal * (2 * sheet.folds);
  std::vector<Crossing> found;
  float layered = 0;
  for (int i = 0; i < 16; ++i) {
    const glm::vec2 step = (glm::vec2(glm::ivec2(i % 4, i / 4)) - 1.5F) * folding.spot_gap;
    const glm::vec3 spot = frame.to_world({step + glm::vec2(step.y, -step.x) / 4.0F, sheet.face.distance}),
                    near = spot - across / 2.0F;
    const auto front = view.crossing(near, near + across);
    if (!front) continue;
    found.push_back(*front);
    const glm::vec3 behind = front->point + sheet.face.normal * folding.thickest;
    layered += view.is_clear(behind, behind + across) ? 0 : 1;
  }
  return std::ssize(found) >= folding.fewest_spots &&
         layered <= folding.most_layered * static_cast<float>(found.size()) && is_wavy(found);
}

}  // namespace

std::optional<Occluder> folded_sheet(const ProbeView& view, Plane plane) {
  std::vector<glm::vec3> points;
  for (int round = 0; round < folding.rounds; ++round) {
    points = points_near(view, plane);
    if (points.size() < folding.fewest_points) return {};
    PlaneFit fit(plane, view.eye() - plane.normal * plane.depth(view.eye()));
    // Points crowd near the probe.
    for (const glm::vec3& point : points) fit.add(point, square(glm::distance(point, view.eye())));
    plane = fit.plane();
  }
  std::vector<float> depths;
  depths.reserve(points.size());
  for (const glm::vec3& point : points) depths.push_back(plane.depth(point));
  const float near = quantile(depths, folding.strays), far = quantile(depths, 1 - folding.strays);
  if (far - near < 2 * folding.shallowest) return {};
  // The probe may be in a fold, and must be in front.
  const float middle = std::max((near + far) / 2, plane.depth(view.eye()) + folding.spare),
              folds = middle - near + folding.spare;
  if (folds > folding.deepest + folding.spare) return {};
  plane.distance += middle;
  const Occluder sheet{.face = plane, .pull_backs = visibility::most_pull_backs, .folds = folds};
  return is_one_wavy_surface(view, sheet) ? std::optional(sheet) : std::nullopt;
}

}  // namespace probekiln
