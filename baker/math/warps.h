// Maps from the unit square to directions and shapes, each with its density.
#pragma once

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <numbers>

namespace probekiln {

constexpr float pi = std::numbers::pi_v<float>;
constexpr float below_one = 1 - 0x1p-24F;

constexpr float square(float x) {
  return x * x;
}
inline float max_component(glm::vec3 v) {
  return std::max(v.x, std::max(v.y, v.z));
}
inline float mean_component(glm::vec3 v) {
  return (v.x + v.y + v.z) * (1.0F / 3);
}

inline int major_axis(glm::vec3 v) {
  const glm::vec3 a = glm::abs(v);
  return a.x >= a.y && a.x >= a.z ? 0 : a.y >= a.z ? 1 : 2;
}

// Axes around a unit normal, which is z (Duff et al., "Building an Orthonormal Basis, Revisited", 2017).
struct Frame {
  glm::vec3 x, y, z;

  explicit Frame(glm::vec3 n) : z(n) {
    const float sign = std::copysign(1.0F, n.z), k = -1 / (sign + n.z), shear = n.x * n.y * k;
    x = {1 + sign * n.x * n.x * k, sign * shear, -sign * n.x};
    y = {shear, sign + n.y * n.y * k, -n.y};
  }

  // With x toward a world axis, which must not be the normal's own. This one turns smoothly with the normal.
  Frame(glm::vec3 n, int axis) : z(n) {
    const glm::vec3 toward(axis == 0, axis == 1, axis == 2);
    x = glm::normalize(toward - n * glm::dot(n, toward));
    y = glm::cross(z, x);
  }

  [[nodiscard]] glm::vec3 to_world(glm::vec3 v) const { return x * v.x + y * v.y + z * v.z; }
  [[nodiscard]] glm::vec3 to_local(glm::vec3 v) const {
    return {glm::dot(v, x), glm::dot(v, y), glm::dot(v, z)};
  }
};

// The cosine and sine of 2 pi (u - 1/2), to 1e-6. A short series for half the angle is several times
// faster than the C library, and gives the same bits on every system.
inline glm::vec2 on_circle(float u) {
  const float h = pi * (u - 0.5F), q = h * h;
  const float s =
      h *
      (1 + q * (-1 / 6.F + q * (1 / 120.F + q * (-1 / 5040.F + q * (1 / 362880.F - q * (1 / 39916800.F))))));
  const float c =
      1 + q * (-1 / 2.F + q * (1 / 24.F + q * (-1 / 720.F + q * (1 / 40320.F - q * (1 / 3628800.F)))));
  return {c * c - s * s, 2 * s * c};
}

// The direction at a height along +Y and a fraction of the way across a panorama.
inline glm::vec3 panorama_direction(float across, float height) {
  const glm::vec2 flat = on_circle(across) * std::sqrt(std::max(1 - height * height, 0.0F));
  return {flat.x, height, flat.y};
}

constexpr float sphere_density = 1 / (4 * pi);
inline glm::vec3 sample_sphere(glm::vec2 u) {
  return panorama_direction(u.x, 1 - 2 * u.y);
}

inline glm::vec2 sample_disc(glm::vec2 u) {
  return on_circle(u.x) * std::sqrt(u.y);
}

// About +Z.
inline float cosine_density(float cosine) {
  return std::max(cosine, 0.0F) * (1 / pi);
}
inline glm::vec3 sample_cosine(glm::vec2 u) {
  return {sample_disc(u), std::sqrt(1 - u.y)};
}

// The weights of a triangle's second and third corners, uniform by area. Each half of the square is
// sheared onto half of the triangle (Heitz, "A Low-Distortion Map Between Triangle and Square", 2019).
inline glm::vec2 sample_triangle(glm::vec2 u) {
  return u - std::min(u.x, u.y) / 2;
}

// The weight of a sample drawn with density `own`, where another strategy has density `other`.
inline float power_heuristic(float own, float other) {
  return other > 0 ? 1 / (1 + square(other / own)) : 1;
}

}  // namespace probekiln
