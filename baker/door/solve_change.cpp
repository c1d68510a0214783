// A patch's change is what it sees of the leaves and through the doorway, plus the change of all else that it
// sees. The first is sampled. The second is a sparse sample of the radiosity matrix, which Gauss-Seidel
// sweeps solve. Gloss counts as matte.
#include "baker/door/solve_change.h"

#include <utility>

#include "baker/cpu/parallel.h"
#include "baker/solver/appearance.h"

namespace probekiln {
namespace {

constexpr struct {
  std::uint32_t first_rays = 1024;  // From the leaves.
  // For a whole patch at the normal target: samples of the door, and links.
  float door_samples = 8, links = 16, least_coverage = 0.25F;
  int longest_link = 16;   // In surfaces.
  float roughness = 0.3F;  // The least of any on the way.
  float matters = 0.2F;    // Times the target, of a patch's bounce light.
  int sweeps_a_wave = 3, most_sweeps = 200;
  float settled = 1e-3F;  // What a sweep may still add, of all the change.
} spreading;

struct PatchLink {
  std::uint32_t patch = Patch::none;
  glm::vec3 weight{0};
};

struct ReachedPatch {
  std::uint32_t patch;
  glm::vec3 diffuse_albedo{0}, gloss_albedo{0};
  glm::vec3 direct{0}, from_door{0}, from_patches{0};  // Irradiance.
  std::vector<PatchLink> links;
  bool has_spread = false;
};

class ChangeSolver {
 public:
  ChangeSolver(const OpenDoor& door, const PathTracer& shut, const TraceSettings& settings)
      : door_(door),
        level_(*shut.level()),
        shut_(shut.blurred().serving(Served::cache)),
        target_(settings.target_error),
        key_(hash(hash(settings.seed, 6), door.number)),
        change_{std::vector<std::uint32_t>(level_.map.count())} {}

  CacheChange solve(const Progress& progress) {
    for (std::uint32_t i = 0; i < spreading.first_rays; ++i) {
      Sampler sampler(key_, i);
      const glm::vec3 start = door_.leaves.sample(sampler), way = sample_sphere(sampler.next2());
      reach(follow({door_.leaves.out_of_leaves(door_.scene, start), way}, sampler).patch);
    }
    for (std::size_t measured = 0; measured < reached_.size();) {
      parallel_each(reached_.size() - measured, [&](std::size_t i) {
        progress.check();
        measure(reached_[measured + i]);
      });
      measured = reached_.size();
      for (int i = 0; i < spreading.sweeps_a_wave; ++i) sweep();
      spread();
      if (measured < reached_.size()) continue;
      for (int i = 0; i < spreading.most_sweeps && sweep() > spreading.settled; ++i) progress.check();
      spread();
    }
    return std::move(change_);
  }

 private:
  void reach(std::uint32_t patch) {
    if (patch == Patch::none || change_.slots[patch] != 0) return;
    reached_.push_back({patch});
    change_.slots[patch] = static_cast<std::uint32_t>(reached_.size());
    change_.changes.emplace_back();
    radiances_.emplace_back(0);
  }

  void spread() {
    for (std::size_t i = 0, count = reached_.size(); i < count; ++i) {
      ReachedPatch& own = reached_[i];
      const glm::vec3 bounce = own.from_door + own.from_patches, whole = (own.direct + bounce) * (1 / pi);
      const float before = brightness(level_.bounces[own.patch]) + level_.dim_irradiance;
      const bool matters = pi * max_component(glm::abs(whole)) > spreading.matters * target_ * before;
      change_.changes[i + 1] = {bounce, own.diffuse_albedo * whole, own.gloss_albedo * whole, matters};
      if (!matters || std::exchange(own.has_spread, true)) continue;
      const auto links = own.links;  // Reaching a patch may move this one.
      for (const PatchLink& link : links) reach(link.patch);
    }
  }

  // To the patch that a path would end in.
  [[nodiscard]] PatchLink follow(Ray ray, Sampler& sampler) const {
    const TracedScene& scene = door_.scene;
    glm::vec3 weight(1);
    for (int step = 0; step < spreading.longest_link; ++step) {
      const Hit hit = scene.intersector.nearest(ray);
      if (!hit) break;
      const SurfacePoint surface = scene.geometry.surface_point(hit, ray.direction);
      const Part& part = scene.geometry.parts()[hit.part];
      const std::uint32_t patch = part.is_opened ? Patch::none : level_.map.find(surface);
      const bool ends = patch != Patch::none && !level_.looks[patch].is_mirror;
      if (ends && (part.mask & mask::solid) != 0) return {patch, weight};
      const Bsdf bsdf = scene.bsdf(hit, surface, ray.direction, spreading.roughness);
      const float choice = sampler.next();
      if (choice < bsdf.pass_chance()) {
        weight *= bsdf.passed() / bsdf.pass_chance();
        ray.origin = surface.below();
        continue;
      }
      if (ends) return {patch, weight / (1 - bsdf.pass_chance())};
      ray = {surface.above(), bsdf.sample(choice, sampler.next2())};
      const Bsdf::Value value = bsdf.evaluate(ray.direction);
      if (!(value.density > 0) || glm::dot(ray.direction, surface.normal) <= 0) break;
      weight *= value.reflected / value.density;
    }
    return {};
  }

  void measure(ReachedPatch& own) const {
    const PatchMap& map = level_.map;
    const std::uint64_t key = hash(key_, own.patch + std::uint64_t{1});
    const Appearance appearance = measure_appearance(map, own.patch, key);
    own.diffuse_albedo = appearance.lobes.diffuse_albedo;
    own.gloss_albedo = appearance.lobes.gloss_albedo;
    const float effort =
        std::max(map.shape(own.patch).coverage, spreading.least_coverage) * std::sqrt(0.02F / target_);
    const auto count_of = [effort](float usual) {
      return std::max(static_cast<std::uint32_t>(usual * effort) / 2 * 2, 2U);
    };
    const std::uint32_t samples = count_of(spreading.door_samples), links = count_of(spreading.links);

    SurfaceHit site = map.first_site(own.patch);
    Receiver receiver;
    for (std::uint32_t i = 0; i < samples; ++i) {
      Sampler sampler(key + 1, i);
      if (i % 2 == 0) map.move_site(own.patch, Sampler(key + 2, i / 2).next2(), site);
      receiver = {door_.leaves.out_of_leaves(door_.scene, site.surface.above()), site.surface.normal};
      door_.scene.sample_lights(receiver, lights::all, sampler, [&](const LightSample& light) {
        own.direct +=
            door_.direct_change(shut_.scene(), receiver, light) *
            (glm::dot(light.direction, receiver.normal) * light.bounce() / static_cast<float>(samples));
      });
    }
    door_.sample_rays(shut_, receiver, key + 3, 0, samples, [&](glm::vec3 direction, glm::vec3 amount) {
      own.from_door += amount * (glm::dot(direction, receiver.normal) / static_cast<float>(samples));
    });
    const Frame frame(receiver.normal);
    for (std::uint32_t i = 0; i < links; ++i) {
      Sampler sampler(key + 4, i);
      const PatchLink link =
          follow({receiver.position, frame.to_world(sample_cosine(sampler.next2()))}, sampler);
      if (link.patch != Patch::none)
        own.links.push_back({link.patch, link.weight * (pi / static_cast<float>(links))});
    }
  }

  // Returns how much it changed, relative to all the change.
  float sweep() {
    double moved = 0, sum = 0;
    for (std::size_t i = 0; i < reached_.size(); ++i) {
      ReachedPatch& own = reached_[i];
      own.from_patches = glm::vec3(0);
      for (const auto& [patch, weight] : own.links)
        own.from_patches += weight * radiances_[change_.slots[patch]];
      const glm::vec3 radiance = glm::min(own.diffuse_albedo + own.gloss_albedo, 0.99F) * (1 / pi) *
                                 (own.direct + own.from_door + own.from_patches);
      moved += max_component(glm::abs(radiance - radiances_[i + 1]));
      sum += max_component(glm::abs(radiances_[i + 1] = radiance));
    }
    return sum > 0 ? static_cast<float>(moved / sum) : 0;
  }

  const OpenDoor& door_;
  const RadianceCache& level_;
  PathTracer shut_;
  float target_;
  std::uint64_t key_;
  CacheChange change_;
  std::vector<ReachedPatch> reached_;               // From slot 1.
  std::vector<glm::vec3> radiances_{glm::vec3(0)};  // By slot.
};

}  // namespace

CacheChange solve_change(const OpenDoor& door, const PathTracer& shut, const TraceSettings& settings,
                         const Progress& progress) {
  return ChangeSolver(door, shut, settings).solve(progress);
}

}  // namespace probekiln
