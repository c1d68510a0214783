// Scatters points over a level's surfaces.
#pragma once

#include "baker/cpu/parallel.h"
#include "baker/math/distribution.h"
#include "baker/math/sampler.h"
#include "baker/scene/geometry/geometry.h"

namespace probekiln {

// Picks a part, then a triangle, in proportion to a power of the area.
class TrianglePicker {
 public:
  TrianglePicker(const Geometry& geometry, double power, bool (*admits)(const Material&) = nullptr)
      : geometry_(geometry), meshes_(geometry.scene().meshes.size()) {
    parallel_each(meshes_.size(), [&](std::size_t i) {
      const Mesh& mesh = geometry.scene().meshes[i];
      std::vector<double> weights;
      for (const glm::uvec3& t : mesh.triangles) {
        const double area = area_of({mesh.positions[t.x], mesh.positions[t.y], mesh.positions[t.z]});
        weights.push_back(area > 0 ? std::pow(area, power) : 0);
      }
      meshes_[i] = Distribution(weights);
    });
    std::vector<double> weights;
    for (const Part& part : geometry.shut_parts()) {
      const glm::dmat3 m(part.transform);
      const double growth =
          (area_of({m[0], m[1], {}}) + area_of({m[1], m[2], {}}) + area_of({m[2], m[0], {}})) / 1.5;
      weights.push_back(!admits || admits(*part.material) ? mesh_of(part).total() * std::pow(growth, power)
                                                          : 0);
    }
    parts_ = Distribution(weights);
  }

  [[nodiscard]] bool empty() const { return parts_.empty(); }

  // The point, and the inverse of its density over area.
  [[nodiscard]] std::pair<Hit, float> pick(Sampler& sampler) const {
    const glm::vec2 u = sampler.next2();
    const Distribution::Pick which = parts_.pick(u.x);
    const Part& part = geometry_.parts()[which.index];
    const Distribution::Pick triangle = mesh_of(part).pick(u.y);
    const Hit hit{static_cast<std::uint32_t>(which.index), static_cast<std::uint32_t>(triangle.index),
                  sample_triangle(sampler.next2())};
    const auto p = part.corners(hit.triangle);
    return {hit, static_cast<float>(area_of({p[0], p[1], p[2]}) / which.probability / triangle.probability)};
  }

 private:
  static double area_of(const std::array<glm::dvec3, 3>& p) {
    return glm::length(glm::cross(p[1] - p[0], p[2] - p[0])) / 2;
  }

  [[nodiscard]] const Distribution& mesh_of(const Part& part) const {
    return meshes_[part.mesh - geometry_.scene().meshes.data()];
  }

  const Geometry& geometry_;
  std::vector<Distribution> meshes_;
  Distribution parts_;
};

}  // namespace probekiln
