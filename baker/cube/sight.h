// What one ray of a cube sees sharply: the surface that it meets, and those behind glass and in mirrors.
#pragma once

#include <functional>

#include "baker/transport/path_tracer.h"

namespace probekiln {

// A surface that still wants its soft light.
struct Sighting {
  const SurfacePoint& surface;
  const Bsdf& bsdf;
  float roughness;
  float width;  // Of a texel, there.

  // How much of the surface's mean incident radiance reaches the texel by way of each lobe.
  glm::vec3 diffuse, gloss;
};

class Sight {
 public:
  using Visit = std::function<void(const Sighting&)>;

  // `eye` is the first vertex of every ray, and `size` the side of the cube.
  Sight(const TracedScene& scene, const PathVertex& eye, int size);

  [[nodiscard]] const TracedScene& scene() const { return scene_; }
  [[nodiscard]] const PathVertex& eye() const { return eye_; }

  // The first hits of rays from the eye.
  [[nodiscard]] HitPacket look(const VectorPacket<3>& directions) const;

  // Those that cast sharp shadows, and that follow() adds. The other kinds, and all bounces, are soft light.
  [[nodiscard]] LightKinds sharp_kinds() const { return sharp_kinds_; }

  // Returns the radiance of the sky, of what glows, and of the sharp kinds of light. `hit` is from look().
  // Textures are averaged over `blur` texels.
  glm::vec3 follow(glm::vec3 direction, const Hit& hit, Sampler& sampler, float blur,
                   const Visit& visit) const;

 private:
  class Walk;

  const TracedScene& scene_;
  PathVertex eye_;
  float texel_angle_;
  LightKinds sharp_kinds_;
};

}  // namespace probekiln
