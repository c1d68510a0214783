// Rounding, and the direction of a building's walls.
#include "baker/placement/measures.h"

#include <algorithm>
#include <cmath>

namespace probekiln {

double decade_of(double length) {
  return std::pow(10.0, std::floor(std::log10(length) + 1e-9));
}

// Only whole powers of ten are exact, so the result is then the double that its decimal would be read as.
double rounded(double value, double scale) {
  const double step = decade_of(scale) / 100, steps = std::round(value / step);
  return (step < 1 ? steps / std::round(1 / step) : steps * std::round(step)) + 0.0;
}

glm::dvec3 rounded(glm::dvec3 value, double scale) {
  return {rounded(value.x, scale), rounded(value.y, scale), rounded(value.z, scale)};
}

double round_length_up(double length) {
  const double decade = decade_of(length);
  for (const double step : {1.0, 1.25, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 6.0, 8.0}) {
    if (step * decade >= length * (1 - 1e-9)) return rounded(step * decade, decade);
  }
  return rounded(10 * decade, decade);
}

std::optional<double> common_turn(std::span<const WallNormal> walls) {
  std::vector<std::pair<double, double>> turns;
  std::array<double, 90> bins{};
  double total = 0;
  for (const auto& [normal, weight] : walls) {
    const double turn = std::remainder(glm::degrees(std::atan2(double{normal.x}, double{normal.z})), 90.0);
    turns.emplace_back(turn, weight);
    for (const int near : {-1, 0, 1})
      bins[(std::lround(turn) + near + 90) % 90] += weight * (near == 0 ? 1 : 0.9);
    total += weight;
  }
  const auto peak = std::ranges::max_element(bins);
  if (!(*peak > 0.2 * total)) return {};

  // The weighted median of those near the peak, which bevels and trim do not move.
  const auto center = static_cast<double>(peak - bins.begin());
  for (auto& [turn, weight] : turns) turn = std::remainder(turn - center, 90.0);
  std::erase_if(turns, [](const auto& turn) { return std::abs(turn.first) > 1.5; });
  std::ranges::sort(turns);
  double left = 0;
  for (const auto& [turn, weight] : turns) left += weight / 2;
  auto median = turns.begin();
  while (median + 1 != turns.end() && (left -= median->second) > 0) ++median;
  return rounded(std::remainder(center + median->first, 90.0), 1);
}

bool contains(const Volume& volume, glm::dvec3 point, double slack) {
  const glm::dvec3 local = glm::conjugate(volume.box.rotation) * (point - volume.box.center);
  if (volume.is_sphere) return glm::length(local) <= volume.box.half_size.x + slack * volume.margin[0];
  for (int axis = 0; axis < 3; ++axis) {
    const double margin = volume.margin[2 * axis + (local[axis] > 0 ? 1 : 0)];
    if (std::abs(local[axis]) > volume.box.half_size[axis] + slack * margin) return false;
  }
  return true;
}

}  // namespace probekiln
