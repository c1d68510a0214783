// Shadows, and the light that rays run into.
#include "baker/paths/stage.h"

namespace probekiln {

Stage::Stage(const Scene& scene)
    : geometry(scene),
      intersector(geometry),
      lamps(geometry),
      emitters(geometry),
      sky(scene.sky),
      light_kinds_((lamps.has_suns() ? lights::suns : 0) | (lamps.has_local() ? lights::lamps : 0) |
                   (sky.is_sampled() ? lights::sky : 0) | (emitters.empty() ? 0 : lights::emitters)) {
  for (const Part& part : geometry.parts()) has_translucency_ |= (part.mask & mask::translucent) != 0;
}

glm::vec3 Stage::transmittance(glm::vec3 origin, const LightSample& light) const {
  Ray ray{origin, light.direction, light.distance, mask::solid | mask::translucent};
  if (!has_translucency_) return glm::vec3(intersector.is_blocked(ray) ? 0 : 1);

  // Surfaces are crossed in order, exactly as a path crosses them, so that the two agree.
  glm::vec3 passed(1);
  while (const Hit hit = intersector.nearest(ray)) {
    if (geometry.parts()[hit.part].mask & mask::solid) return glm::vec3(0);
    const SurfacePoint surface = geometry.surface_point(hit, ray.direction);
    passed *= bsdf(hit, surface, ray.direction).passed();
    if (max_component(passed) == 0) break;
    ray.origin = surface.below();
    ray.length = std::min(ray.length - hit.distance - surface.clearance,
                          light.distance - glm::dot(ray.origin - origin, ray.direction));
    if (!(ray.length > 0)) break;
  }
  return passed;
}

glm::vec3 Stage::weighted_sky(const Departure& departure, glm::vec3 direction) const {
  const glm::vec3 radiance = sky.radiance(direction);
  return radiance * power_heuristic(departure.density, sky.density(radiance));
}

glm::vec3 Stage::weighted_emission(const Departure& departure, const Hit& hit,
                                   const SurfacePoint& surface) const {
  const Material& material = *geometry.parts()[hit.part].material;
  const bool emits = material.unlit || material.emission != glm::vec3(0);
  if (!emits || !(surface.is_front || material.double_sided)) return glm::vec3(0);
  return geometry.mesh_point(hit).emission() *
         power_heuristic(departure.density, emitters.density(departure.from, hit, surface));
}

}  // namespace probekiln
