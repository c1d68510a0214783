// Samples triangles by the root of their area, so that neither one vast triangle nor one dense mesh takes
// all. Upright ones have shares of their own, so that no range of hills can crowd a house out.
#include "baker/reach/walls.h"

#include <algorithm>

namespace probekiln {
namespace {

constexpr double square_within = 1.5;  // Degrees.

constexpr double thinnest_triangle = 1e-3;  // Its width over its length. A thinner one may be all rounding.

// The samples for: upright triangles by size, and by number; other steep ones; and the rest, if none is
// steep.
constexpr glm::dvec4 wall_shares(8192, 4096, 4096, 4096);

// Calls visit(which triangle, its weight in each share).
template <typename Visit>
void each_own_triangle(const Geometry& geometry, Visit visit) {
  const Scene& scene = geometry.scene();
  for (std::size_t i = 0; i < scene.instances.size(); ++i) {
    if (is_context(scene, scene.instances[i]) || leaf_of(scene, scene.instances[i])) continue;
    const Part& part = geometry.parts()[i];
    for (std::uint32_t triangle = 0; triangle < part.mesh->triangles.size(); ++triangle) {
      const auto p = part.corners(triangle);
      const glm::dvec3 area = glm::cross(glm::dvec3(p[1] - p[0]), glm::dvec3(p[2] - p[0]));
      if (!(glm::length(area) >
            thinnest_triangle * square(glm::distance(p[0], p[1]) + glm::distance(p[0], p[2]))))
        continue;
      // A long, low wall counts only for its height, and a sliver for its width.
      const double height = std::max({p[0].y, p[1].y, p[2].y}) - std::min({p[0].y, p[1].y, p[2].y}),
                   width = glm::length(area) / std::max(glm::distance(p[0], p[1]), glm::distance(p[0], p[2])),
                   size = std::min(std::sqrt(glm::length(area)), 8 * width),
                   wall = std::min(size, 3 * height);
      const glm::vec3 normal = glm::normalize(area);
      visit(Hit{static_cast<std::uint32_t>(i), triangle}, is_plumb(normal)   ? glm::dvec4(wall, 1, 0, 0)
                                                          : is_steep(normal) ? glm::dvec4(0, 0, wall, 0)
                                                                             : glm::dvec4(0, 0, 0, size));
    }
  }
}

double heading(const WallNormal& wall) {
  return glm::degrees(std::atan2(double{wall.normal.x}, double{wall.normal.z}));
}

}  // namespace

std::vector<SurfacePoint> sample_walls(const Geometry& geometry) {
  glm::dvec4 totals(0);
  each_own_triangle(geometry, [&](const Hit&, glm::dvec4 weights) { totals += weights; });
  glm::dvec4 rates = wall_shares / glm::max(totals, 1e-100);
  if (totals.y + totals.z > 0) rates.w = 0;
  // Each triangle draws by itself, so that rounding in one moves no other's points.
  std::vector<std::pair<std::uint64_t, Hit>> drawn;
  each_own_triangle(geometry, [&](Hit hit, glm::dvec4 weights) {
    const std::uint64_t key = hash(hit.part, hit.triangle);
    const auto count =
        static_cast<std::uint32_t>(glm::dot(weights, rates) + static_cast<double>(key >> 11) * 0x1p-53);
    for (std::uint32_t i = 0; i < count; ++i) {
      hit.weights = sample_triangle(Sampler(key, i).next2());
      drawn.emplace_back(hash(key, i), hit);
    }
  });
  std::ranges::sort(drawn, {}, [](const auto& one) { return one.first; });
  std::vector<SurfacePoint> points;
  points.reserve(drawn.size());
  for (const auto& [order, hit] : drawn) {
    const SurfacePoint point = geometry.surface_point(hit, {0, -1, 0});
    points.push_back(point.is_front ? point : point.other_side());
  }
  return points;
}

CommonTurn common_turn(std::span<const WallNormal> walls) {
  std::vector<std::pair<double, double>> turns;
  double total = 0;
  for (const WallNormal& wall : walls) {
    if (!is_steep(wall.normal)) continue;
    for (const double lap : {0, 90})
      turns.emplace_back(std::remainder(heading(wall), 90.0) + lap, wall.weight);
    total += wall.weight;
  }
  if (!(total > 0)) return {};
  std::ranges::sort(turns);
  auto median = turns.begin();
  double most = 0, inside = 0;
  for (auto first = turns.begin(), last = first; first != turns.end(); inside -= first++->second) {
    for (; last != turns.end() && last->first < first->first + 2 * square_within; ++last)
      inside += last->second;
    if (inside <= most) continue;
    most = inside;
    median = first;
  }
  // The weighted median of the fullest window, which bevels and trim do not move.
  for (double left = most / 2; median + 1 != turns.end() && (left -= median->second) > 0;) ++median;
  const auto first = std::ranges::find_if(walls, [&](const WallNormal& wall) {
    return is_steep(wall.normal) &&
           std::abs(std::remainder(heading(wall) - median->first, 90.0)) < square_within;
  });
  return {median->first + 90 * std::round((heading(*first) - median->first) / 90), most / total};
}

}  // namespace probekiln
