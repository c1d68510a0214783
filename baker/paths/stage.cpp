// Shadows, and the light that rays run into.
#include "baker/paths/stage.h"

namespace probekiln {

namespace {

const Sky& admitted_sky(const Sky& sky, const GroupFilter& groups) {
  static const Sky black{{1, 1, {glm::vec3(0)}}};
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): the scene outlives its stages.
  return groups.admits(sky.group) ? sky : black;
}

}  // namespace

Stage::Stage(const Scene& scene) : Stage(std::make_shared<Surfaces>(scene), {}) {}

Stage::Stage(std::shared_ptr<const Surfaces> surfaces, GroupFilter groups)
    : surfaces_(std::move(surfaces)),
      groups_(std::move(groups)),
      geometry(surfaces_->geometry),
      intersector(surfaces_->intersector),
      lamps(geometry, groups_),
      emitters(geometry, groups_),
      sky(admitted_sky(geometry.scene().sky, groups_)) {
  light_kinds_ = found_kinds_ =
      (sky.is_sampled() ? lights::sky : 0) | (emitters.empty() ? 0 : lights::emitters);
  for (const auto& [group, kind] : {std::pair(&lamps.suns, lights::suns),
                                    {&lamps.local, lights::lamps},
                                    {&lamps.ambient, lights::ambient}}) {
    if (!group->empty()) light_kinds_ |= kind;
    if (group->has_wide()) found_kinds_ |= kind;
  }
  for (const Part& part : geometry.parts()) has_translucency_ |= (part.mask & mask::translucent) != 0;
}

std::uint32_t Stage::shown_layers(const ReflectionSpec& spec) const {
  std::uint32_t shown = 0;
  const std::vector<std::string>& layers = geometry.scene().layers;
  for (std::size_t i = 0; i < layers.size(); ++i) {
    const bool listed = !spec.shown_layers || std::ranges::count(*spec.shown_layers, layers[i]) > 0;
    if (listed && std::ranges::count(spec.hidden_layers, layers[i]) == 0) shown |= mask::layer(i);
  }
  return shown;
}

glm::vec3 Stage::transmittance(glm::vec3 origin, const LightSample& light,
                               std::optional<std::uint32_t> picture) const {
  if (light.distance == 0) return glm::vec3(1);
  Ray ray{origin, light.direction, light.distance, picture.value_or(mask::shadowing)};
  if (!has_translucency_ && !picture) return glm::vec3(intersector.is_blocked(ray) ? 0 : 1);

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

glm::vec3 Stage::find_lamps(const Departure& departure, glm::vec3 direction) const {
  glm::vec3 sum(0);
  for (const Lamp& lamp : lamps.wide) {
    if (departure.from.is_probe() && lamp.light().mode != LightMode::baked) continue;
    const LightSample light = lamp.along(departure.from, direction);
    if (!light) continue;
    sum += light.amount * (light.density * power_heuristic(departure.density, light.density)) *
           transmittance(departure.from.position, light,
                         departure.from.is_probe() ? departure.picture : std::nullopt);
  }
  return sum;
}

glm::vec3 Stage::weighted_beyond(const Departure& departure, const SurfacePoint& surface,
                                 glm::vec3 direction) const {
  glm::vec3 sum(0), passed(1);
  Ray ray{surface.below(), direction};
  while (const Hit hit = intersector.nearest(ray)) {
    const SurfacePoint next = geometry.surface_point(hit, direction);
    sum += passed * weighted_emission(departure, hit, next);
    if (geometry.parts()[hit.part].mask & mask::shadowing) passed *= bsdf(hit, next, direction).passed();
    if (max_component(passed) == 0) return sum;
    ray.origin = next.below();
  }
  return sum + passed * weighted_sky(departure, direction);
}

glm::vec3 Stage::weighted_sky(const Departure& departure, glm::vec3 direction) const {
  const glm::vec3 radiance = sky.radiance(direction);
  return radiance * power_heuristic(departure.density, sky.density(radiance));
}

glm::vec3 Stage::weighted_emission(const Departure& departure, const Hit& hit,
                                   const SurfacePoint& surface) const {
  const Material& material = *geometry.parts()[hit.part].material;
  const bool emits = material.unlit || material.emission != glm::vec3(0);
  if (!emits || !(surface.is_front || material.double_sided) || !groups_.admits(material.group))
    return glm::vec3(0);
  return geometry.mesh_point(hit).emission() *
         power_heuristic(departure.density, emitters.density(departure.from, hit, surface));
}

}  // namespace probekiln
