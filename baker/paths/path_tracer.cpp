// Path tracing, with light sampling and BSDF sampling joined by the power heuristic.
#include "baker/paths/path_tracer.h"

namespace probekiln {
namespace {

glm::vec3 sampled_light(const Stage& stage, const SurfacePoint& surface, const Bsdf& bsdf, Sampler& sampler) {
  glm::vec3 sum(0);
  const Receiver receiver{surface.above(), bsdf.normal()};
  stage.sample_lights(receiver, sampler, [&](const LightSample& light) {
    if (!light || glm::dot(light.direction, surface.normal) <= 0) return;
    const Bsdf::Value value = bsdf.evaluate(light.direction);
    if (value.density == 0) return;
    sum += value.reflected * light.amount * power_heuristic(light.density, value.density) *
           stage.transmittance(receiver.position, light);
  });
  return sum;
}

// Russian roulette keeps the throughput from falling below a floor. Late in a path it also takes a small
// toll at each step, so that paths end between perfectly white walls.
float survival_chance(glm::vec3 throughput, int bounce) {
  return std::min(max_component(throughput) * 4, bounce < 64 ? 1 : 0.98F);
}

}  // namespace

glm::vec3 PathTracer::radiance(Ray ray, Hit hit, Departure departure, Sampler sampler) const {
  glm::vec3 sum(0), throughput(1);
  for (int bounce = 0; hit; ++bounce) {
    const SurfacePoint surface = stage_.geometry.surface_point(hit, ray.direction);
    sum += throughput * stage_.weighted_emission(departure, hit, surface);
    const Bsdf bsdf = stage_.bsdf(hit, surface, ray.direction);
    if (bsdf.reflects()) sum += throughput * sampled_light(stage_, surface, bsdf, sampler);

    const glm::vec2 choices = sampler.next2();
    if (choices.x < bsdf.pass_chance()) {
      throughput *= bsdf.passed() / bsdf.pass_chance();
      ray.origin = surface.below();
    } else {
      ray = {surface.above(), bsdf.sample(choices.x, sampler.next2())};
      const Bsdf::Value value = bsdf.evaluate(ray.direction);
      if (!(value.density > 0) || glm::dot(ray.direction, surface.normal) <= 0) return sum;
      throughput *= value.reflected / value.density;
      departure = {{ray.origin, bsdf.normal()}, value.density};
    }

    const float survival = survival_chance(throughput, bounce);
    if (!(choices.y < survival)) return sum;
    throughput /= survival;
    hit = stage_.intersector.nearest(ray);
  }
  return sum + throughput * stage_.weighted_sky(departure, ray.direction);
}

}  // namespace probekiln
