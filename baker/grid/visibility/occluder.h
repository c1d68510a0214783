// An occluder while it is being fitted. runtime/conventions/visibility.h says what it does.
#pragma once

#include <span>

#include "baker/model/results.h"
#include "runtime/conventions/visibility.h"

namespace probekiln {

// In cells. The normal is of unit length.
struct Plane {
  glm::vec3 normal;
  float distance;

  [[nodiscard]] float depth(glm::vec3 point) const { return glm::dot(normal, point) - distance; }
};

struct Outline {
  std::array<Plane, visibility::most_edges> edges{};  // Their normals point out of it.
  int count = 0;
  bool is_hole = false;

  // How far to the side of the occluder a point is. Not positive behind it.
  [[nodiscard]] float opening(glm::vec3 point) const {
    float outside = count > 0 ? edges[0].depth(point) : 0;
    for (int i = 1; i < count; ++i) outside = std::max(outside, edges[i].depth(point));
    return is_hole ? -outside : outside;
  }
};

struct Occluder {
  Plane face;  // Its normal points away from the probe.
  float ramp = 0;
  Outline outline;
  int pull_backs = 0;
  float folds = 0;  // How far the sheet strays to each side of the face. It takes the word of one edge.

  [[nodiscard]] float depth(glm::vec3 point, glm::vec3 bias) const {
    return face.depth(point) +
           visibility::shift(glm::dot(face.normal, bias), static_cast<float>(pull_backs), folds);
  }
  [[nodiscard]] float shadow(glm::vec3 point, glm::vec3 bias = glm::vec3(0)) const {
    const float behind = depth(point, bias);
    return behind > 0 ? visibility::shadow(behind, ramp, outline.opening(point)) : 0;
  }
  [[nodiscard]] int words() const { return 2 + outline.count + (folds > 0 ? 1 : 0); }
};

inline visibility::Lookup lookup(glm::vec3 point, glm::vec3 bias) {
  return {point.x, point.y, point.z, bias.x, bias.y, bias.z};
}

// One set, of a probe's own light and with none after it.
VisibilityWords encode_occluder_set(std::span<const Occluder> occluders);

// Whether a probe has room for no more fallback sets.
bool is_full(const VisibilityWords& words);

// Notes in a finished probe's first word which cells no occluder reaches, for the runtime to skip.
void mark_clear_cells(VisibilityWords& words);

}  // namespace probekiln
