// Numbers and angles as a person would write them in a bake file.
#pragma once

#include <span>

#include "baker/model/settings.h"

namespace probekiln {

// The greatest power of ten that is no more than `length`.
double decade_of(double length);

// To the decimal place of a hundredth of `scale`.
double rounded(double value, double scale);
glm::dvec3 rounded(glm::dvec3 value, double scale);

// The first of 1, 1.25, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10 and so on that is at least `length`.
double round_length_up(double length);

// A turn about +Y as a bake file would give it: of the four that a box is square to, the one from -45 to 45
// degrees.
double least_turn(double degrees);

// Whether a point is within a volume's shape, or `slack` of its margin beyond.
bool contains(const Volume& volume, glm::dvec3 point, double slack);
bool is_in_any(std::span<const Volume> volumes, glm::dvec3 point, double slack);

}  // namespace probekiln
