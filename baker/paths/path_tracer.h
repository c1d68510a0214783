// The radiance along a ray.
#pragma once

#include "baker/cache/light_cache.h"

namespace probekiln {

// What lets paths end early. With none of it the tracer is unbiased.
struct Shortcuts {
  const LightCache* level = nullptr;
  const ViewCache* view = nullptr;  // For rays from its viewpoint.

  // A ray reads the level's cache once it stands for a bundle that is a cell wide. This is the width that
  // the first ray's bundle gains with distance: 0 for a ray that is seen on its own, as a texel's is.
  float spread = 0;

  // Gloss that is not seen on its own is at least this rough, which spreads out caustics.
  float least_roughness = 0;
};

class PathTracer {
 public:
  explicit PathTracer(const Stage& stage, const Shortcuts& shortcuts = {})
      : stage_(stage), shortcuts_(shortcuts) {}

  [[nodiscard]] const Stage& stage() const { return stage_; }
  [[nodiscard]] bool is_unbiased() const { return shortcuts_.level == nullptr; }

  // One sample of the light that comes back along `ray`, whose nearest hit is `hit`. The caller adds what
  // light sampling finds from the departure.
  [[nodiscard]] glm::vec3 radiance(const Ray& ray, const Hit& hit, const Departure& departure,
                                   Sampler sampler) const;

  // The same on average, and faster. `tolerance` is noise, in radiance, that the caller would not notice in
  // this sample. Where the glance is nearer the truth than that, it mostly stands in for shading, and the
  // rare shaded sample makes up the difference. That is a control variate, so it adds no bias.
  [[nodiscard]] glm::vec3 radiance(const Ray& ray, const Hit& hit, const Departure& departure,
                                   Sampler sampler, float tolerance) const;

  // The same for a packet, whose rays wait for memory together.
  struct Radiances {
    Packet<glm::vec3> values;
    Packet<float> deviations;  // Of their glances.
    bool any_escaped = false;
  };
  [[nodiscard]] Radiances radiances(const Packet<Ray>& rays, const Departure& departure,
                                    const Packet<Sampler>& samplers, float tolerance) const;

 private:
  [[nodiscard]] std::uint64_t glance_key(const Ray& ray, const Hit& hit) const;
  [[nodiscard]] std::uint32_t patch_with(std::uint64_t key) const;

  const Stage& stage_;
  Shortcuts shortcuts_;
};

// What one sample of each of these kinds of light reflects off a surface, weighed against its own sampler.
glm::vec3 reflected_light(const Stage& stage, const SurfacePoint& surface, const Bsdf& bsdf, LightKinds kinds,
                          Sampler& sampler);

}  // namespace probekiln
