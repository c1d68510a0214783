// Splits any affine transform into a centre, a rotation and half sizes.
#include "formats/markers/marker_box.h"

#include <algorithm>

namespace probekiln {
namespace {

// The first candidate that is not along `normal`, made a unit vector at right angles to it.
glm::dvec3 first_across(glm::dvec3 normal, std::initializer_list<glm::dvec3> candidates) {
  for (const glm::dvec3& candidate : candidates) {
    const glm::dvec3 rest = candidate - normal * glm::dot(normal, candidate);
    if (glm::length(rest) > 1e-6 * glm::length(candidate)) return glm::normalize(rest);
  }
  return glm::dvec3(0);
}

// Gram-Schmidt from the longest edge down. World axes stand in for edges that have no length.
glm::dmat3 right_angled_axes(const glm::dmat3& edges) {
  std::array<int, 3> order = {0, 1, 2};
  std::stable_sort(order.begin(), order.end(),
                   [&](int a, int b) { return glm::length(edges[a]) > glm::length(edges[b]); });
  const auto [first, second, third] = order;
  const glm::dmat3 world(1);
  glm::dmat3 axes;
  axes[first] = first_across(glm::dvec3(0), {edges[first], world[first]});
  axes[second] = first_across(axes[first], {edges[second], world[second], world[third]});
  axes[third] = glm::cross(axes[(third + 1) % 3], axes[(third + 2) % 3]);
  if (glm::dot(axes[third], edges[third]) < 0) axes[third] = -axes[third];
  return axes;
}

}  // namespace

MarkerBox box_of_marker(const glm::dmat4& transform) {
  const glm::dmat3 edges(transform);
  glm::dmat3 axes = right_angled_axes(edges);
  MarkerBox marker{{glm::dvec3(transform[3])}};
  if (glm::determinant(axes) < 0) {
    // Reversing any axis gives the same box. This one leaves the least rotation.
    const std::array<double, 3> diagonal = {axes[0][0], axes[1][1], axes[2][2]};
    marker.mirrored_axis =
        static_cast<int>(std::min_element(diagonal.begin(), diagonal.end()) - diagonal.begin());
    axes[marker.mirrored_axis] *= -1;
  }
  marker.box.rotation = glm::normalize(glm::quat_cast(axes));
  for (int edge = 0; edge < 3; ++edge) marker.box.half_size += glm::abs(edges[edge] * axes);
  return marker;
}

}  // namespace probekiln
