// Fits zones to the rooms.
#include "baker/cache/cell_sizes.h"

#include <algorithm>
#include <array>
#include <bit>
#include <glm/geometric.hpp>
#include <numbers>
#include <optional>

#include "baker/math/warps.h"

namespace probekiln {
namespace {

// A zone is split only with this many points in it, and only while it is wider than their reach.
constexpr std::size_t points_to_split = 32;

// In reaches, from its centre. This bounds the cells that a few stray points can ask for.
constexpr float widest_zone = 4;

// The median of the finite ones, if there are enough. Points in gaps count for less, as no probe is there.
std::optional<float> typical_reach(std::span<Clearance> points) {
  const auto end =
      std::partition(points.begin(), points.end(), [](const Clearance& p) { return std::isfinite(p.reach); });
  if (end - points.begin() < std::max<std::ptrdiff_t>(4, std::ssize(points) / 16)) return {};
  std::sort(points.begin(), end, [](const Clearance& a, const Clearance& b) { return a.reach < b.reach; });
  double left = 0;
  for (auto point = points.begin(); point != end; ++point) left += std::sqrt(point->reach) / 2;
  auto median = points.begin();
  while (median + 1 != end && (left -= std::sqrt(median->reach)) > 0) ++median;
  return median->reach;
}

}  // namespace

// A float's exponent is the whole part of its logarithm.
CellSize CellSize::of_step(int step) {
  const auto octave = std::bit_cast<float>(static_cast<std::uint32_t>((step >> 1) + 127) << 23);
  const float side = step & 1 ? octave * std::numbers::sqrt2_v<float> : octave;
  return {step, side, 1 / side};
}

CellSize CellSize::nearest(float side) {
  const float squared = std::clamp(side * side, 1e-16F, 1e24F) * std::numbers::sqrt2_v<float>;
  return of_step(static_cast<int>(std::bit_cast<std::uint32_t>(squared) >> 23) - 127);
}

ZonedSizes::ZonedSizes(const Bounds& bounds, std::vector<Clearance> points, float fraction_of_reach)
    : fraction_of_reach_(fraction_of_reach) {
  zones_.push_back({bounds.center(), max_component(bounds.size()) / 2});
  build(0, points, zones_[0].half_side);
  low_ = zones_[0].center - zones_[0].half_side;
  const float box_side = std::max(2 * zones_[0].half_side / boxes_a_side, 1e-30F);
  boxes_a_unit_ = 1 / box_side;
  for (int i = 0; i < boxes_a_side * boxes_a_side * boxes_a_side; ++i) {
    const glm::ivec3 box(i % boxes_a_side, i / boxes_a_side % boxes_a_side, i / boxes_a_side / boxes_a_side);
    std::uint32_t zone = 0;
    for (int half = boxes_a_side / 2; half > 0 && zones_[zone].first_child > 0; half /= 2)
      zone = zones_[zone].first_child + octant_of(box & half, glm::vec3(0));
    shortcuts_.push_back(zone);
  }
}

void ZonedSizes::build(std::uint32_t zone, std::span<Clearance> points, float inherited) {
  const glm::vec3 center = zones_[zone].center;
  const float half = zones_[zone].half_side;
  const std::optional<float> own = typical_reach(points);
  const float reach = own.value_or(points.size() < 8 ? inherited : std::max(inherited, 2 * half));
  zones_[zone].size = CellSize::nearest(std::max(reach, half / widest_zone) * fraction_of_reach_);
  const bool is_open =
      std::none_of(points.begin(), points.end(), [&](const Clearance& p) { return p.reach < half; });
  if (points.size() < points_to_split || is_open || (own && half < *own) ||
      half <= 1e-6F * zones_[0].half_side)
    return;

  const auto first = static_cast<std::uint32_t>(zones_.size());
  zones_[zone].first_child = first;
  const Bounds centers{center - half / 2, center + half / 2};
  for (int octant = 0; octant < 8; ++octant) zones_.push_back({centers.corner(octant), half / 2});
  for (int octant = 0; octant < 8; ++octant) {
    const auto end = std::partition(points.begin(), points.end(), [&](const Clearance& point) {
      return octant_of(point.position, center) == octant;
    });
    build(first + octant, {points.begin(), end}, reach);
    points = {end, points.end()};
  }
}

}  // namespace probekiln
