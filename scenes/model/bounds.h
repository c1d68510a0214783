// Axis-aligned boxes, and the boxes around a scene's instances.
#pragma once

#include <glm/common.hpp>
#include <limits>

#include "scenes/model/scene.h"

namespace probekiln {

template <typename T>
struct BasicBounds {
  using Vector = glm::vec<3, T>;
  Vector low{std::numeric_limits<T>::infinity()}, high{-std::numeric_limits<T>::infinity()};

  void add(const Vector& point) { add(BasicBounds{point, point}); }
  void add(const BasicBounds& other) {
    low = glm::min(low, other.low);
    high = glm::max(high, other.high);
  }
  [[nodiscard]] bool empty() const { return low.x > high.x; }
  [[nodiscard]] bool holds(const Vector& point) const { return glm::clamp(point, low, high) == point; }
  [[nodiscard]] Vector center() const { return (low + high) / T(2); }
  [[nodiscard]] Vector size() const { return high - low; }
  [[nodiscard]] Vector corner(int index) const {
    return {index & 1 ? high.x : low.x, index & 2 ? high.y : low.y, index & 4 ? high.z : low.z};
  }
};

using Bounds = BasicBounds<float>;
using WorldBounds = BasicBounds<double>;

// One box for each instance, around its mesh's transformed box.
inline std::vector<WorldBounds> instance_bounds(const Scene& scene) {
  std::vector<Bounds> meshes(scene.meshes.size());
  for (std::size_t i = 0; i < meshes.size(); ++i) {
    for (const glm::vec3& position : scene.meshes[i].positions) meshes[i].add(position);
  }
  std::vector<WorldBounds> boxes;
  for (const Instance& instance : scene.instances) {
    WorldBounds& box = boxes.emplace_back();
    for (int corner = 0; corner < 8; ++corner) {
      box.add(glm::dvec3(instance.transform * glm::dvec4(meshes[instance.mesh].corner(corner), 1)));
    }
  }
  return boxes;
}

}  // namespace probekiln
