// A scene made ready for tracing: its geometry and its lights.
#pragma once

#include "baker/math/sampler.h"
#include "baker/model/settings.h"
#include "baker/scene/geometry/intersector.h"
#include "baker/scene/lights/emitters.h"
#include "baker/scene/lights/main_sun.h"
#include "baker/scene/materials/bsdf.h"

namespace probekiln {

// A set of the kinds of light, each of which has its own sampler.
using LightKinds = std::uint32_t;
namespace lights {
constexpr LightKinds suns = 1, lamps = 2, sky = 4, emitters = 8, ambient = 16, all = 31;
constexpr LightKinds sunlight = suns | sky;
}  // namespace lights

// The vertex of a path that a ray started from, and how densely such rays are drawn over solid angle. Light
// that the ray finds is weighed against the chance that light sampling from the same place found it.
struct PathVertex {
  Receiver from;
  float density;

  // For a ray of a cube's image, the mask of the layers that it shows. It sees a part that casts no shadow
  // as it is, where other rays also get the direct light from behind it.
  std::optional<std::uint32_t> visible_layers;

  bool finds_sunlight = true;  // Or light sampling takes all of it.
};

class TracedScene {
  struct Surfaces {
    explicit Surfaces(const Scene& scene) : geometry(scene) {}

    Geometry geometry;
    Intersector intersector{geometry};
  };
  struct Sources {
    Sources(const Surfaces& surfaces, GroupFilter filter, const TracedScene* whole);

    GroupFilter groups;
    Lamps lamps;
    Emitters emitters;
    SkyLight sky;
    std::optional<MainSun> sun;
  };
  TracedScene(const std::shared_ptr<const Surfaces>& surfaces, GroupFilter groups, const TracedScene* whole)
      : TracedScene(surfaces, std::make_shared<Sources>(*surfaces, std::move(groups), whole), doors_shut) {}
  TracedScene(std::shared_ptr<const Surfaces> surfaces, std::shared_ptr<const Sources> sources,
              DoorState doors);

  std::shared_ptr<const Surfaces> surfaces_;
  std::shared_ptr<const Sources> sources_;

 public:
  // The scene must outlive this.
  explicit TracedScene(const Scene& scene);

  // The same surfaces, lit by one light group alone.
  TracedScene(const TracedScene& whole, const std::string& group)
      : TracedScene(whole.surfaces_, GroupFilter{group}, &whole) {}

  // The same level and light, at no cost. Otherwise every door is shut.
  [[nodiscard]] TracedScene with(DoorState doors) const { return {surfaces_, sources_, doors}; }

  const Geometry& geometry;
  const Intersector intersector;
  const Lamps& lamps;
  const Emitters& emitters;
  const SkyLight& sky;
  const std::optional<MainSun>& sun;  // The whole level has at most one, so only one group has it.

  [[nodiscard]] bool is_one_group() const { return sources_->groups.only.has_value(); }

  [[nodiscard]] LightSample sample_sun(glm::vec3 position, glm::vec2 u) const {
    return sun->lamp ? sun->lamp->sample({position, glm::vec3(0)}, u) : sky.sample(u);
  }

  // Whether the SH9 of a fitted grid holds the light of this sample.
  [[nodiscard]] bool is_held(const LightSample& light) const {
    return !(sun && sun->gave(light)) && (!light.lamp || light.lamp->mode == LightMode::baked);
  }

  [[nodiscard]] bool has_translucency() const { return has_translucency_; }

  // Those that this scene has.
  [[nodiscard]] LightKinds light_kinds() const { return light_kinds_; }

  [[nodiscard]] std::uint32_t shown_layers(const ReflectionSpec& spec) const;

  // Textures are averaged over a square of the surface that is `width` across.
  [[nodiscard]] Bsdf bsdf(const Hit& hit, const SurfacePoint& surface, glm::vec3 direction,
                          float regularisation = 0, float width = 0) const {
    return {read_material(geometry.mesh_point(hit, width)).at_least_as_rough_as(regularisation),
            geometry.shading_normal(hit, surface, direction), -direction};
  }

  // The fraction of a sample's light that reaches `origin`.
  [[nodiscard]] glm::vec3 transmittance(glm::vec3 origin, const LightSample& light,
                                        std::optional<std::uint32_t> visible_layers = {}) const;

  // What a ray finds of the sky and of an emissive surface, less what light sampling accounts for.
  [[nodiscard]] glm::vec3 weighted_sky(const PathVertex& previous, glm::vec3 direction) const;
  [[nodiscard]] glm::vec3 weighted_emission(const PathVertex& previous, const Hit& hit,
                                            const SurfacePoint& surface) const;

  // Likewise of the wide lamps, with their shadows. A probe sees only those that are baked. Light that
  // will arrive indirectly takes its lamp's `bounce`.
  [[nodiscard]] glm::vec3 weighted_lamps(const PathVertex& previous, glm::vec3 direction,
                                         bool is_indirect = false) const {
    return previous.density > glossy_density && !lamps.wide.empty()
               ? find_lamps(previous, direction, is_indirect)
               : glm::vec3(0);
  }

  // Likewise of the sky and the emitters beyond a surface that casts no shadow.
  [[nodiscard]] glm::vec3 weighted_beyond(const PathVertex& previous, const SurfacePoint& surface,
                                          glm::vec3 direction) const;

  // Calls visit(LightSample) with one sample from each of these kinds of light that the scene has.
  template <typename Visit>
  void sample_lights(const Receiver& receiver, LightKinds kinds, Sampler& sampler, Visit visit) const {
    kinds &= light_kinds_;
    if (kinds & lights::suns) visit(lamps.suns.sample(receiver, sampler));
    if (kinds & lights::lamps) visit(lamps.local.sample(receiver, sampler));
    if (kinds & lights::ambient) visit(lamps.ambient.sample(receiver, sampler));
    if (kinds & lights::sky) visit(sky.sample(sampler.next2()));
    if (kinds & lights::emitters) {
      const float choice = sampler.next();
      visit(emitters.sample(receiver, choice, sampler.next2()));
    }
  }

  // Likewise from each kind whose direct light is baked.
  template <typename Visit>
  void sample_baked_lights(const Receiver& receiver, Sampler& sampler, Visit visit) const {
    sample_lights(receiver, lights::sky | lights::emitters, sampler, visit);
    for (const LampGroup& group : lamps.baked_kinds) visit(group.sample(receiver, sampler));
  }

 private:
  [[nodiscard]] glm::vec3 find_lamps(const PathVertex& previous, glm::vec3 direction, bool is_indirect) const;

  LightKinds light_kinds_ = 0;
  bool has_translucency_ = false;
};

}  // namespace probekiln
