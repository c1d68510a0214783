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

double least_turn(double degrees) {
  return rounded(std::remainder(degrees, 90.0), 1);
}

bool contains(const Volume& volume, glm::dvec3 point, double slack) {
  const glm::dvec3 local = volume.box.to_local(point);
  if (volume.is_sphere) return glm::length(local) <= volume.box.half_size.x + slack * volume.margin[0];
  for (int axis = 0; axis < 3; ++axis) {
    const double margin = volume.margin[2 * axis + (local[axis] > 0 ? 1 : 0)];
    if (std::abs(local[axis]) > volume.box.half_size[axis] + slack * margin) return false;
  }
  return true;
}

bool is_in_any(std::span<const Volume> volumes, glm::dvec3 point, double slack) {
  return std::ranges::any_of(volumes, [&](const Volume& volume) { return contains(volume, point, slack); });
}

}  // namespace probekiln
