// A scene made ready for tracing: its geometry and its lights.
#pragma once

#include "baker/lights/emitters.h"
#include "baker/lights/lamps.h"
#include "baker/lights/sky_light.h"
#include "baker/sampling/sampler.h"
#include "baker/shading/bsdf.h"
#include "baker/trace/intersector.h"

namespace probekiln {

// Where a ray started, and how densely such rays are drawn over solid angle. Light that the ray finds is
// weighed against the chance that light sampling from the same place found it.
struct Departure {
  Receiver from;
  float density;
};

class Stage {
 public:
  // The scene must outlive this.
  explicit Stage(const Scene& scene);

  const Geometry geometry;
  const Intersector intersector;
  const Lamps lamps;
  const Emitters emitters;
  const SkyLight sky;

  [[nodiscard]] Bsdf bsdf(const Hit& hit, const SurfacePoint& surface, glm::vec3 direction) const {
    return {read_material(geometry.mesh_point(hit)), geometry.shading_normal(hit, surface, direction),
            -direction};
  }

  // The share of a sample's light that reaches `origin`.
  [[nodiscard]] glm::vec3 transmittance(glm::vec3 origin, const LightSample& light) const;

  // What a ray finds of the sky and of an emissive surface, less what light sampling accounts for.
  [[nodiscard]] glm::vec3 weighted_sky(const Departure& departure, glm::vec3 direction) const;
  [[nodiscard]] glm::vec3 weighted_emission(const Departure& departure, const Hit& hit,
                                            const SurfacePoint& surface) const;

  // Calls visit(LightSample) with one sample from each kind of light that the scene has.
  template <typename Visit>
  void sample_lights(const Receiver& receiver, Sampler& sampler, Visit visit) const {
    if (lamps.has_suns()) visit(lamps.sample_sun(receiver, sampler.next()));
    if (lamps.has_local()) visit(lamps.sample_local(receiver, sampler.next()));
    if (sky.is_sampled()) visit(sky.sample(sampler.next2()));
    if (!emitters.empty()) {
      const float choice = sampler.next();
      visit(emitters.sample(receiver, choice, sampler.next2()));
    }
  }

 private:
  bool has_translucency_ = false;
};

}  // namespace probekiln
