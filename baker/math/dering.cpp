// Deringing by the least window that leaves no negative irradiance. The window is a blur by diffusion.
#include "baker/math/dering.h"

#include <algorithm>
#include <glm/mat3x3.hpp>
#include <optional>

namespace probekiln {
namespace {

// Irradiance over unit normals n is constant + dot(linear, n) + dot(n, quadratic * n).
struct Quadric {
  double constant;
  glm::dvec3 linear;
  glm::dmat3 quadratic;
};

Quadric quadric_of(const RadianceSh& light, int channel) {
  std::array<double, sh::count> c{};
  for (int i = 0; i < sh::count; ++i) c[i] = light.coefficients[i][channel] * sh::cosine_lobe[i];
  constexpr auto at_ones = sh::basis(1, 1, 1);
  const double xy = c[4] * at_ones[4] / 2, yz = c[5] * at_ones[5] / 2, xz = c[7] * at_ones[7] / 2;
  const double zonal = c[6] * at_ones[6] / 2, sectoral = c[8] * sh::basis(1, 0, 0)[8];
  return {c[0] * at_ones[0], glm::dvec3(c[3], c[1], c[2]) * double{at_ones[1]},
          glm::dmat3(sectoral - zonal, xy, xz, xy, -sectoral - zonal, yz, xz, yz, 2 * zonal)};
}

// Nothing unless `a` is positive definite. Elimination stays accurate where two eigenvalues are nearly zero,
// as they are for a single light, and determinants do not.
std::optional<glm::dvec3> solve_definite(glm::dmat3 a, glm::dvec3 b) {
  for (int pivot = 0; pivot < 3; ++pivot) {
    if (!(a[pivot][pivot] > 0)) return {};
    for (int row = pivot + 1; row < 3; ++row) {
      const double factor = a[row][pivot] / a[pivot][pivot];
      a[row] -= a[pivot] * factor;
      b[row] -= b[pivot] * factor;
    }
  }
  glm::dvec3 x(0);
  for (int row = 2; row >= 0; --row) x[row] = (b[row] - glm::dot(a[row], x)) / a[row][row];
  return x;
}

// For any m that leaves Q - m positive definite, the least of dot(b, n) + dot(n, Q n) on the sphere is at
// least m - dot(b, (Q - m)^-1 b) / 4, and the best such bound is exact. Bisection finds that m.
bool stays_positive(const Quadric& q) {
  const glm::dmat3& a = q.quadratic;
  const double size = std::sqrt(glm::dot(a[0], a[0]) + glm::dot(a[1], a[1]) + glm::dot(a[2], a[2]));
  if (q.constant >= size + glm::length(q.linear)) return true;
  double low = -size - glm::length(q.linear), high = 0;
  for (int step = 0; step < 30; ++step) {
    const double m = (low + high) / 2;
    const std::optional<glm::dvec3> definite = solve_definite(a - glm::dmat3(m), q.linear / -2.0);
    const glm::dvec3 n = definite.value_or(glm::dvec3(2));
    if (definite && q.constant + m + glm::dot(q.linear, n) / 2 >= 0) return true;
    (glm::dot(n, n) > 1 ? high : low) = m;
  }
  return false;
}

bool stays_positive(const RadianceSh& light) {
  return stays_positive(quadric_of(light, 0)) && stays_positive(quadric_of(light, 1)) &&
         stays_positive(quadric_of(light, 2));
}

}  // namespace

// Diffusion on the sphere scales band l by keep^(l (l + 1) / 2). More of it never lowers the minimum.
RadianceSh blurred(RadianceSh light, float keep) {
  for (int i = 1; i < sh::count; ++i) light.coefficients[i] *= i < 4 ? keep : keep * keep * keep;
  return light;
}

float least_blur(const RadianceSh& light) {
  if (stays_positive(light)) return 1;
  float enough = 0, too_little = 1;
  for (int step = 0; step < 10; ++step) {
    const float keep = (enough + too_little) / 2;
    (stays_positive(blurred(light, keep)) ? enough : too_little) = keep;
  }
  return enough;
}

RadianceSh dering(RadianceSh light, glm::vec3 toward, glm::vec3 irradiance) {
  light.add(toward, -irradiance);
  light = dering(light);
  const auto beam = sh::blurred_beam(toward.x, toward.y, toward.z);
  for (int i = 0; i < sh::count; ++i) light.coefficients[i] += irradiance * beam[i];
  return light;
}

}  // namespace probekiln
