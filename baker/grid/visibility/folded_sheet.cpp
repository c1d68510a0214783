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
  // Of the spots: the fewest on it, and the fractions of those that may find more, or lie in one plane.
  int fewest_spots = 6;
  float most_layered = 0.25F, most_flat = 0.4F;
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

// Whether it is one surface, with a height at each spot, and not a few flat walls.
bool is_one_wavy_surface(const ProbeView& view, const Occluder& sheet) {
  const Frame frame(sheet.face.normal);
  const glm::vec3 across = sheet.face.normal * (2 * sheet.folds);
  std::vector<std::pair<glm::vec3, Plane>> found;
  float layered = 0;
  for (int i = 0; i < 16; ++i) {
    const glm::vec2 step = (glm::vec2(glm::ivec2(i % 4, i / 4)) - 1.5F) * folding.spot_gap;
    const glm::vec3 spot = frame.to_world({step + glm::vec2(step.y, -step.x) / 4.0F, sheet.face.distance}),
                    near = spot - across / 2.0F;
    const auto front = view.crossing(near, near + across);
    if (!front) continue;
    found.emplace_back(front->point, Plane{front->normal, glm::dot(front->normal, front->point)});
    const glm::vec3 behind = front->point + sheet.face.normal * folding.thickest;
    layered += view.is_clear(behind, behind + across) ? 0 : 1;
  }
  const auto count = static_cast<float>(found.size());
  const auto is_wall = [&](const auto& one) {
    return static_cast<float>(std::ranges::count_if(found, [&](const auto& other) {
             return glm::dot(one.second.normal, other.second.normal) > 0.995F &&
                    std::abs(one.second.depth(other.first)) < ProbeView::flat;
           })) > folding.most_flat * count;
  };
  return std::ssize(found) >= folding.fewest_spots && layered <= folding.most_layered * count &&
         std::ranges::none_of(found, is_wall);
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
