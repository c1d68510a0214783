// Whitted's ray tree, with cones to filter textures and highlights (Amanatides, "Ray Tracing with Cones",
// 1984).
#include "baker/cube/sight.h"

namespace probekiln {
namespace {

constexpr struct {
  // So few lamps, if they have no size, are sharp light, which keeps their thinnest shadows.
  std::size_t few_lamps = 4;
  // A mirror is smoother than this, and its normals turn by less than this across a texel.
  float roughest_mirror = 0.1F, most_turn = 0.06F;
  int most_mirrors = 4, most_surfaces = 64;
  float least_weight = 0.02F;     // Russian roulette keeps each branch above this.
  float highlight_texels = 0.7F;  // The least width of a highlight.
} sighting;

bool is_smooth(const SurfaceMaterial& material) {
  const bool has_lobe = material.metallic > 0 || material.dielectric_f90 > 0;
  return (!has_lobe || material.roughness < sighting.roughest_mirror) &&
         (material.clearcoat == 0 || material.clearcoat_roughness < sighting.roughest_mirror);
}

}  // namespace

class Sight::Walk {
 public:
  struct Branch {
    Ray ray;
    PathVertex previous;
    glm::vec3 weight{1};
    float width = 0, angle = 0;  // Of the cone.
    int mirrors = 0;
  };

  Walk(const Sight& sight, Sampler& sampler, float blur, const Visit& visit)
      : sight_(sight), scene_(sight.scene_), sampler_(sampler), blur_(blur), visit_(visit) {}

  glm::vec3 radiance{0};

  void follow(Branch branch, Hit hit) {
    radiance += branch.weight * scene_.weighted_lamps(branch.previous, branch.ray.direction);
    for (; hit; hit = scene_.intersector.nearest(branch.ray)) {
      if (!shade(branch, hit) || !survives(branch)) return;
    }
    radiance += branch.weight * scene_.weighted_sky(branch.previous, branch.ray.direction);
  }

 private:
  bool survives(Branch& branch) {
    const float chance = max_component(branch.weight) / sighting.least_weight;
    if (++surfaces_ > sighting.most_surfaces || !(chance > 0) || (chance < 1 && !(sampler_.next() < chance)))
      return false;
    branch.weight /= std::min(chance, 1.0F);
    return true;
  }

  // Leaves the branch behind the surface, and returns whether anything is seen there.
  bool shade(Branch& branch, const Hit& hit) {
    const Geometry& geometry = scene_.geometry;
    const glm::vec3 direction = branch.ray.direction;
    const SurfacePoint surface = geometry.surface_point(hit, direction);
    radiance += branch.weight * scene_.weighted_emission(branch.previous, hit, surface);
    branch.width += branch.angle * hit.distance;
    const float slanted = branch.width / std::sqrt(std::max(-glm::dot(direction, surface.normal), 0.25F));
    const SurfaceMaterial material = read_material(geometry.mesh_point(hit, slanted * blur_));
    const Material& source = *geometry.parts()[hit.part].material;
    const float turn =
        source.has_gloss() &&
                std::min(material.roughness, material.clearcoat > 0 ? material.clearcoat_roughness : 1) < 0.5F
            ? std::min(geometry.curvature(hit) * slanted, 1.0F)
            : 0;
    const float least_roughness =
        std::sqrt(sighting.highlight_texels * std::max(sight_.texel_angle_, turn / 2));
    const Bsdf bsdf(material.at_least_as_rough_as(least_roughness),
                    geometry.shading_normal(hit, surface, direction), -direction);
    if (bsdf.reflects()) {
      add_sharp_light(branch, surface, bsdf, sight_.sharp_kinds_);
      const bool is_mirror = bsdf.gloss_albedo() != glm::vec3(0) && is_smooth(material) &&
                             turn < sighting.most_turn && !source.normal_texture &&
                             branch.mirrors < sighting.most_mirrors;
      visit_({surface, bsdf, material.roughness, branch.width, branch.weight * bsdf.diffuse_albedo(),
              is_mirror ? glm::vec3(0) : branch.weight * bsdf.gloss_albedo()});
      if (is_mirror)
        reflect(branch, surface, bsdf,
                material.clearcoat > 0 ? material.clearcoat_roughness : material.roughness, turn);
    }
    branch.weight *= bsdf.passed();
    branch.ray.origin = surface.below();
    return branch.weight != glm::vec3(0);
  }

  void add_sharp_light(const Branch& branch, const SurfacePoint& surface, const Bsdf& bsdf,
                       LightKinds kinds) {
    const Receiver receiver{surface.above(), bsdf.normal()};
    const auto add = [&](const LightSample& light) {
      if (!light || glm::dot(light.direction, surface.normal) <= 0) return;
      const glm::vec3 passed = scene_.transmittance(receiver.position, light);
      if (passed != glm::vec3(0))
        radiance += branch.weight * light.amount * passed * bsdf.evaluate(light.direction).reflected;
    };
    scene_.sample_lights(receiver, kinds & lights::sunlight, sampler_, add);
    if ((kinds & lights::lamps) == 0) return;
    for (const Lamp& lamp : scene_.lamps.local.lamps()) add(lamp.sample(receiver, {}));
  }

  void reflect(Branch branch, const SurfacePoint& surface, const Bsdf& bsdf, float roughness, float turn) {
    const Frame frame(bsdf.normal());
    const glm::vec3 view = frame.to_local(-branch.ray.direction);
    branch.ray.origin = surface.above();
    branch.ray.direction = frame.to_world(ggx::sample(view, square(roughness), sampler_.next2()));
    branch.previous = {{branch.ray.origin, bsdf.normal()}, infinity, branch.previous.visible_layers, false};
    branch.weight *= bsdf.gloss_albedo();
    branch.angle += 2 * turn;
    ++branch.mirrors;
    if (glm::dot(branch.ray.direction, surface.normal) > 0 && survives(branch))
      follow(branch, scene_.intersector.nearest(branch.ray));
  }

  const Sight& sight_;
  const TracedScene& scene_;
  Sampler& sampler_;
  float blur_;
  const Visit& visit_;
  int surfaces_ = 0;
};

Sight::Sight(const TracedScene& scene, const PathVertex& eye, int size)
    : scene_(scene),
      eye_(eye),
      texel_angle_(pi / 2 / static_cast<float>(size)),
      sharp_kinds_(lights::sunlight) {
  if (scene.lamps.local.size() <= sighting.few_lamps && scene.lamps.local.is_sharp())
    sharp_kinds_ |= lights::lamps;
}

HitPacket Sight::look(const VectorPacket<3>& directions) const {
  RayPacket rays{.directions = directions};
  rays.origins.fill(eye_.from.position);
  return scene_.intersector.nearest(rays, infinity, eye_.visible_layers.value_or(mask::everything));
}

glm::vec3 Sight::follow(glm::vec3 direction, const Hit& hit, Sampler& sampler, float blur,
                        const Visit& visit) const {
  Walk walk(*this, sampler, blur, visit);
  const Ray ray{eye_.from.position, direction, infinity, eye_.visible_layers.value_or(mask::everything)};
  walk.follow({.ray = ray, .previous = eye_, .angle = texel_angle_}, hit);
  return walk.radiance;
}

}  // namespace probekiln
