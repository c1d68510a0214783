// The light at a point as it is gathered: SH9, and what it takes to tell how far SH9 is from the truth.
#pragma once

#include <cmath>

#include "baker/model/sh9.h"

namespace probekiln {

// Both ends of these axes are the 50 points of Lebedev's rule for integrating over a sphere. They include the
// normals of floors, ceilings and walls that are square to the world.
struct CheckAxis {
  glm::vec3 direction;
  float fraction;  // Of the sphere, for each end.
};

inline constexpr std::size_t check_axis_count = 25;

inline constexpr std::array<CheckAxis, check_axis_count> check_axes = [] {
  std::array<CheckAxis, check_axis_count> axes{};
  std::size_t count = 0;
  const auto add_turns = [&](float x, float y, float z, float fraction) {
    for (const glm::vec3 turn : {glm::vec3(x, y, z), glm::vec3(y, z, x), glm::vec3(z, x, y)})
      axes[count++] = {turn, fraction};
  };
  constexpr float edge = 0.70710678F, corner = 0.57735027F, step = 0.30151134F;
  add_turns(1, 0, 0, 4.0F / 315);
  for (const float a : {-1.0F, 1.0F}) {
    add_turns(edge, a * edge, 0, 64.0F / 2835);
    for (const float b : {-1.0F, 1.0F}) {
      axes[count++] = {{corner, a * corner, b * corner}, 27.0F / 1280};
      add_turns(3 * step, a * step, b * step, 14641.0F / 725760);
    }
  }
  return axes;
}();

inline float along_axis(std::size_t axis, glm::vec3 vector) {
  // A row for each component, so that loops over the axes vectorise.
  static constexpr auto rows = [] {
    std::array<std::array<float, check_axis_count>, 3> all{};
    for (std::size_t k = 0; k < check_axis_count; ++k) {
      all[0][k] = check_axes[k].direction.x;
      all[1][k] = check_axes[k].direction.y;
      all[2][k] = check_axes[k].direction.z;
    }
    return all;
  }();
  return rows[0][axis] * vector.x + rows[1][axis] * vector.y + rows[2][axis] * vector.z;
}

struct ProbeLight {
  RadianceSh sh;

  // For each channel and check axis, the exact irradiance of both sides of a sheet across the axis. SH9 has
  // the difference between the sides exactly, so this gives each of them.
  std::array<std::array<float, check_axis_count>, 3> both_sides{};

  // Adds light from one direction. `amount` is radiance times solid angle.
  void add(glm::vec3 direction, glm::vec3 amount) {
    sh.add(direction, amount);
    for (std::size_t k = 0; k < check_axis_count; ++k) {
      const float cosine = std::abs(along_axis(k, direction));
      for (int c = 0; c < 3; ++c) both_sides[c][k] += amount[c] * cosine;
    }
  }

  void add(const ProbeLight& other, float weight) {
    sh.add(other.sh, weight);
    for (int c = 0; c < 3; ++c) {
      for (std::size_t k = 0; k < check_axis_count; ++k) both_sides[c][k] += other.both_sides[c][k] * weight;
    }
  }
};

}  // namespace probekiln
