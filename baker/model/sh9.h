// Radiance as nine spherical harmonics.
#pragma once

#include <array>
#include <glm/geometric.hpp>
#include <glm/vec3.hpp>

#include "runtime/conventions/sh_basis.h"

namespace probekiln {

struct RadianceSh {
  std::array<glm::vec3, sh::count> coefficients{};

  // Adds light from one direction. `amount` is radiance times solid angle.
  void add(glm::vec3 direction, glm::vec3 amount) {
    const auto basis = sh::basis(direction.x, direction.y, direction.z);
    for (int i = 0; i < sh::count; ++i) coefficients[i] += amount * basis[i];
  }

  void add(const RadianceSh& other, float weight) {
    for (int i = 0; i < sh::count; ++i) coefficients[i] += other.coefficients[i] * weight;
  }

  [[nodiscard]] glm::vec3 irradiance(glm::vec3 normal) const {
    const auto basis = sh::basis(normal.x, normal.y, normal.z);
    glm::vec3 sum(0);
    for (int i = 0; i < sh::count; ++i) sum += coefficients[i] * (basis[i] * sh::cosine_lobe[i]);
    return sum;
  }

  // Squared irradiance, integrated over all normals and summed over the channels. Errors are measured in it.
  [[nodiscard]] double irradiance_norm_squared() const {
    double sum = 0;
    for (int i = 0; i < sh::count; ++i) {
      const glm::dvec3 term = coefficients[i] * sh::cosine_lobe[i];
      sum += glm::dot(term, term);
    }
    return sum;
  }
};

}  // namespace probekiln
