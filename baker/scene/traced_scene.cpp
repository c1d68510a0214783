// Shadows, and the light that rays run into.
#include "baker/scene/traced_scene.h"

namespace probekiln {

namespace {

const Sky& admitted_sky(const Sky& sky, const GroupFilter& groups) {
  static const Sky black{{1, 1, {glm::vec3(0)}}};
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): the Scene outlives this.
  return groups.admits(sky.group) ? sky : black;
}

std::optional<MainSun> admitted_sun(const TracedScene& whole, const GroupFilter& groups) {
  if (!whole.sun) return {};
  return groups.admits(whole.sun->lamp ? whole.sun->lamp->light().group : whole.geometry.scene().sky.group)
             ? whole.sun
             : std::nullopt;
}

}  // namespace

TracedScene::TracedScene(const Scene& scene)
    : TracedScene(std::make_shared<Surfaces>(scene), GroupFilter(), nullptr) {}

TracedScene::Sources::Sources(const Surfaces& surfaces, GroupFilter filter, const TracedScene* whole)
    : groups(std::move(filter)),
      lamps(surfaces.geometry, surfaces.intersector, groups),
      emitters(surfaces.geometry, groups),
      sky(admitted_sky(surfaces.geometry.scene().sky, groups)),
      sun(whole ? admitted_sun(*whole, groups) : find_main_sun(lamps, sky)) {}

TracedScene::TracedScene(std::shared_ptr<const Surfaces> surfaces, std::shared_ptr<const Sources> sources,
                         DoorState doors)
    : surfaces_(std::move(surfaces)),
      sources_(std::move(sources)),
      geometry(surfaces_->geometry),
      intersector(surfaces_->intersector.with(doors)),
      lamps(sources_->lamps),
      emitters(sources_->emitters),
      sky(sources_->sky),
      sun(sources_->sun) {
  light_kinds_ = (sky.has_sun() ? lights::sky : 0) | (emitters.empty() ? 0 : lights::emitters);
  for (const auto& [group, kind] : {std::pair(&lamps.suns, lights::suns),
                                    {&lamps.local, lights::lamps},
                                    {&lamps.ambient, lights::ambient}}) {
    if (!group->empty()) light_kinds_ |= kind;
  }
  for (const Part& part : geometry.parts()) has_translucency_ |= (part.mask & mask::translucent) != 0;
}

std::uint32_t TracedScene::shown_layers(const ReflectionSpec& spec) const {
  std::uint32_t shown = 0;
  const std::vector<std::string>& layers = geometry.scene().layers;
  for (std::size_t i = 0; i < layers.size(); ++i) {
    const bool listed = !spec.shown_layers || std::ranges::count(*spec.shown_layers, layers[i]) > 0;
    if (listed && std::ranges::count(spec.hidden_layers, layers[i]) == 0) shown |= mask::layer(i);
  }
  return shown;
}

glm::vec3 TracedScene::transmittance(glm::vec3 origin, const LightSample& light,
                                     std::optional<std::uint32_t> visible_layers) const {
  if (light.distance == 0) return glm::vec3(1);
  Ray ray{origin, light.direction, light.distance, visible_layers.value_or(mask::translucent)};
  if (!visible_layers) {
    if (intersector.is_blocked({origin, light.direction, light.distance, mask::solid})) return glm::vec3(0);
    if (!has_translucency_) return glm::vec3(1);
  }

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

glm::vec3 TracedScene::find_lamps(const PathVertex& previous, glm::vec3 direction, bool is_indirect) const {
  glm::vec3 sum(0);
  for (const Lamp& lamp : lamps.wide) {
    if (previous.from.is_probe() && lamp.light().mode != LightMode::baked) continue;
    if (!previous.finds_sunlight && lamp.light().type == LightType::directional) continue;
    const LightSample light = lamp.along(previous.from, direction);
    if (!light) continue;
    sum += light.amount * (light.density * power_heuristic(previous.density, light.density)) *
           (is_indirect ? light.bounce() : 1) *
           transmittance(previous.from.position, light,
                         previous.from.is_probe() ? previous.visible_layers : std::nullopt);
  }
  return sum;
}

glm::vec3 TracedScene::weighted_beyond(const PathVertex& previous, const SurfacePoint& surface,
                                       glm::vec3 direction) const {
  glm::vec3 sum(0), passed(1);
  Ray ray{surface.below(), direction};
  while (const Hit hit = intersector.nearest(ray)) {
    const SurfacePoint next = geometry.surface_point(hit, direction);
    sum += passed * weighted_emission(previous, hit, next);
    if (geometry.parts()[hit.part].mask & mask::shadowing) passed *= bsdf(hit, next, direction).passed();
    if (max_component(passed) == 0) return sum;
    ray.origin = next.below();
  }
  return sum + passed * weighted_sky(previous, direction);
}

glm::vec3 TracedScene::weighted_sky(const PathVertex& previous, glm::vec3 direction) const {
  const glm::vec3 radiance = sky.radiance(direction);
  const float density = sky.density(radiance);
  if (density > 0 && !(previous.finds_sunlight && previous.density > glossy_density)) return glm::vec3(0);
  return radiance * power_heuristic(previous.density, density);
}

glm::vec3 TracedScene::weighted_emission(const PathVertex& previous, const Hit& hit,
                                         const SurfacePoint& surface) const {
  const Material& material = *geometry.parts()[hit.part].material;
  if (material.glow() == glm::vec3(0) || !(surface.is_front || material.double_sided) ||
      !sources_->groups.admits(material.group))
    return glm::vec3(0);
  return geometry.mesh_point(hit).emission() *
         power_heuristic(previous.density, emitters.density(previous.from, hit, surface));
}

}  // namespace probekiln
