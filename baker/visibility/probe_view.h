// What one probe sees, and does not see, of the eight cells around it. Everything is in cells, from its
// lattice point.
#pragma once

#include "baker/space/lattice.h"
#include "baker/space/solids.h"
#include "baker/visibility/occluder.h"

namespace probekiln {

// The trilinear weight of the probe at a point.
inline float tent(glm::vec3 point) {
  const glm::vec3 parts = glm::max(1.0F - glm::abs(point), 0.0F);
  return parts.x * parts.y * parts.z;
}

// A point that is known to matter, and to be hidden.
struct Leak {
  glm::vec3 point;
  float weight;
};

class ProbeView {
 public:
  static constexpr std::uint32_t even_lines = 192;  // The lines after these lead to leaks.

  struct Line {
    glm::vec3 direction;
    float length;          // To where it leaves the cells.
    float hit = infinity;  // The distance to the first surface. The rest describe that.
    Plane face{};
    float thickness = 0;
  };

  // A place that may be looked up: on a surface, or in the air.
  struct Sample {
    glm::vec3 point;
    float hidden, seen;  // What taking all of the probe's weight from it gains, and loses. One is zero.
    std::uint32_t line;
  };

  // `position` is where the probe stands, in the tracer's space.
  ProbeView(const Stage& stage, const Lattice& lattice, glm::ivec3 cell, glm::vec3 position,
            std::span<const Leak> leaks);

  [[nodiscard]] glm::vec3 eye() const { return eye_; }
  [[nodiscard]] const std::vector<Line>& lines() const { return lines_; }
  [[nodiscard]] const std::vector<Sample>& samples() const { return samples_; }

  [[nodiscard]] bool sees(glm::vec3 point) const;

 private:
  void follow(std::uint32_t index);
  void add_leak(const Leak& leak);
  void note_first_hit(Line& line, const Contact& contact) const;
  [[nodiscard]] Plane plane_of(const SurfacePoint& surface) const;

  const Stage& stage_;
  const Lattice& lattice_;
  glm::vec3 position_, eye_;
  std::vector<Line> lines_;
  std::vector<Sample> samples_;
};

}  // namespace probekiln
