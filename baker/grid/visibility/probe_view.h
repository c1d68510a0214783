// What one probe sees of the eight cells around it. Everything is in cells, from its lattice point.
#pragma once

#include "baker/grid/sites/site_table.h"
#include "baker/grid/visibility/occluder.h"
#include "baker/scene/solids.h"

namespace probekiln {

// The trilinear weight of the probe at a point.
inline float tent(glm::vec3 point) {
  const glm::vec3 parts = glm::max(1.0F - glm::abs(point), 0.0F);
  return parts.x * parts.y * parts.z;
}

// A point that is known to matter, from trying an earlier fit.
struct FitError {
  enum class Kind : std::uint8_t {
    leak,  // Hidden from the probe, and given its light.
    loss,  // Seen, and cut off.
    risk,  // Rightly cut off. A fit that mends losses may open it.
  };

  glm::vec3 point, bias;
  float weight;
  Kind kind = Kind::leak;
};

class ProbeView {
 public:
  static constexpr std::uint32_t even_lines = 192;  // The lines after these lead to leaks.
  static constexpr float flat = 0.008F;             // How far from its plane a flat surface may stray.

  struct Line {
    glm::vec3 direction;
    float length;          // To where it leaves the cells.
    float hit = infinity;  // The distance to the first surface. The rest describe that.
    Plane face{};
    float thickness = 0;
  };

  // Where a line meets a surface.
  struct Crossing {
    glm::vec3 point, normal;
  };

  // A place that may be looked up: on a surface, or in the air.
  struct Sample {
    glm::vec3 point, bias;
    float hidden, seen;  // What taking all of the probe's weight from it gains, and loses. One is zero.
    std::uint32_t line;

    // A tenth of a bright probe still shows in a dark room, so half a shadow gains less than half.
    static float gain(float hidden, float seen, float shadow) {
      return hidden * (1 - std::sqrt(1 - shadow)) - seen * shadow;
    }
    [[nodiscard]] float gain(float shadow) const { return gain(hidden, seen, shadow); }
    // Only folds go by the normal while planes are chosen. A wall's pull-backs are chosen to suit the rest.
    [[nodiscard]] glm::vec3 bias_for(const Occluder& occluder) const {
      return occluder.folds > 0 ? bias : glm::vec3(0);
    }
    void shade(float passed) {
      hidden *= std::sqrt(passed);
      seen *= passed;
    }
  };

  // `position` is where the probe stands, in the tracer's space. The mistakes must outlive this.
  // `caution` multiplies the weight of what the even lines find hidden.
  ProbeView(const TracedScene& scene, const ProbeSites& placed, glm::ivec3 cell, glm::vec3 position,
            std::span<const FitError> errors, float caution);

  [[nodiscard]] glm::vec3 eye() const { return eye_; }
  [[nodiscard]] const std::vector<Line>& lines() const { return lines_; }
  [[nodiscard]] const std::vector<Sample>& samples() const { return samples_; }
  [[nodiscard]] std::span<const FitError> errors() const { return errors_; }
  [[nodiscard]] glm::vec3 hit_point(const Line& line) const { return eye_ + line.direction * line.hit; }
  [[nodiscard]] bool ends_on(const Line& line, const Plane& face) const {
    return std::isfinite(line.hit) && glm::dot(face.normal, line.face.normal) > 0.995F &&
           std::abs(face.depth(hit_point(line))) < flat;
  }

  // Whether it is a broad, flat surface, and not a facet of a fold or a stand-in for clutter.
  [[nodiscard]] bool is_wall(const Plane& face) const;

  // Hidden ones too.
  [[nodiscard]] const std::vector<Crossing>& crossings() const { return crossings_; }

  [[nodiscard]] const TracedScene& scene() const { return scene_; }
  [[nodiscard]] glm::vec3 in_tracer(glm::vec3 point) const {
    return position_ + lattice_.axes * (point - eye_);
  }
  [[nodiscard]] bool sees(glm::vec3 point) const { return is_clear(eye_, point); }
  [[nodiscard]] bool is_clear(glm::vec3 from, glm::vec3 to) const;
  [[nodiscard]] std::optional<Crossing> crossing(glm::vec3 from, glm::vec3 to) const;  // The first.
  [[nodiscard]] bool reaches_sky(glm::vec3 from, glm::vec3 direction) const;

 private:
  void follow(std::uint32_t index, const Hit& first);
  void add_leak(const FitError& leak);
  void note_first_hit(Line& line, const Contact& contact) const;
  [[nodiscard]] Plane plane_of(const SurfacePoint& surface) const;

  const TracedScene& scene_;
  const Lattice& lattice_;
  glm::vec3 position_, eye_;
  std::span<const FitError> errors_;
  std::vector<Line> lines_;
  std::vector<Sample> samples_;
  // Of things that face a surface from behind. Those of thin walls join the rest.
  std::vector<Sample> facing_;
  std::vector<Crossing> crossings_;
  std::vector<glm::vec3> in_huts_;  // The probes nearby that are, in the tracer's space.
};

}  // namespace probekiln
