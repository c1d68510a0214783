// Reads or traces the light of each place that is seen.
#include "baker/grid/fit/seen_points.h"

#include "baker/cpu/parallel.h"
#include "baker/grid/fit/seen_places.h"

namespace probekiln {
namespace {

constexpr struct {
  float patch_blur = 1.5F;  // In its sides.
  // With no cache, a point takes so many paths, and is half trusted at this much noise.
  std::uint32_t paths = 256;
  float doubtful_noise = 0.06F;
} seeing;

class Seer {
 public:
  Seer(const PathTracer& tracer, const GridSpec& spec)
      : tracer_(tracer), scene_(tracer.scene()), level_(tracer.level()), lattice_(scene_.geometry, spec) {}

  [[nodiscard]] SeenPoints look_around(const ProbeSite& site, std::uint64_t key) const {
    SeenPoints seen;
    for (std::uint32_t i = 0; i < glancing.eyes; ++i) look(site, key, i, seen);
    if (!is_at_an_edge(seen.points)) return seen;
    for (std::uint32_t i = glancing.eyes; i < glancing.eyes_at_an_edge; ++i) look(site, key, i, seen);
    return seen;
  }

 private:
  void look(const ProbeSite& site, std::uint64_t key, std::uint32_t index, SeenPoints& seen) const {
    visit_seen_places(scene_, lattice_, site, key, index,
                      [&](glm::vec3 cells, const SurfacePoint& surface, Sampler& sampler) {
                        SeenPoint point{cells, surface.normal};
                        point.is_for_sun = point.is_in_air() || index >= glancing.eyes;
                        if (point.is_in_air() ? !scene_.sun : point.is_for_sun && !faces_sun(surface.normal))
                          return;
                        if (!point.is_in_air()) find_light(surface, point);
                        if (point.is_in_air() || faces_sun(point.normal))
                          point.sunlight = sunlight_at(surface.above(), sampler);
                        seen.points.push_back(point);
                        seen.places.push_back({surface.above(), surface.normal});
                      });
  }

  [[nodiscard]] bool faces_sun(glm::vec3 normal) const {
    return scene_.sun && glm::dot(normal, scene_.sun->toward) > 0;
  }

  [[nodiscard]] bool is_at_an_edge(std::span<const SeenPoint> points) const {
    std::array<bool, 2> found{};
    for (const SeenPoint& point : points)
      found[point.sunlight == glm::vec3(0) ? 0 : 1] |= point.is_in_air() || faces_sun(point.normal);
    return found[0] && found[1];
  }

  [[nodiscard]] glm::vec3 sunlight_at(glm::vec3 position, Sampler& sampler) const {
    return scene_.transmittance(position, scene_.sample_sun(position, sampler.next2()));
  }

  void read_light(const SurfacePoint& surface, SeenPoint& point) const {
    const std::uint32_t patch = level_->map.find(surface);
    if (patch == Patch::none) return;
    const CellSize size = level_->map.shape(patch).size;
    point.is_known = true;
    point.normal = level_->map.patch(patch).normal;
    point.irradiance = level_->held_irradiance(patch, quarter_of(surface.position, surface.normal, size));
    // A patch says little of a cell that is smaller, and dim ones are noisy.
    const float dimness = level_->dim_irradiance / (mean_component(point.irradiance) + 1e-30F);
    point.trust = 1 / (1 + square(square(seeing.patch_blur * size.side / lattice_.cell_size)) +
                       square(std::min(dimness, 1e9F)));
  }

  void trace_light(const SurfacePoint& surface, SeenPoint& point) const {
    const std::uint64_t key = hash(0, glm::dvec3(surface.position));
    point.is_known = true;
    double squares = 0;
    for (std::uint32_t i = 0; i < seeing.paths; ++i) {
      Sampler sampler(key, i);
      const glm::vec3 local = sample_cosine(sampler.next2());
      const Ray ray{surface.above(), Frame(surface.normal).to_world(local)};
      glm::vec3 sum(0);
      sample_arriving_light(scene_, surface, surface.normal, lights::all, sampler,
                            [&](const LightSample& light, glm::vec3 arriving) {
                              if (scene_.is_held(light))
                                sum += arriving * glm::dot(light.direction, surface.normal);
                            });
      const LightSample caustic = tracer_.sample_lobes({ray.origin, surface.normal}, {key + 1, i});
      sum += caustic.amount * glm::dot(caustic.direction, surface.normal);
      sum += pi * tracer_.lobes_at(ray.origin).share_of_others(ray.direction) *
             tracer_.radiance({ray,
                               scene_.intersector.nearest(ray),
                               {{ray.origin, surface.normal}, cosine_density(std::max(local.z, 1e-6F))},
                               sampler});
      point.irradiance += sum / float{seeing.paths};
      squares += std::pow(mean_component(sum), 2) / seeing.paths;
    }
    const double mean = mean_component(point.irradiance);
    if (mean > 0)
      point.trust = static_cast<float>(1 / (1 + std::max(squares / (mean * mean) - 1, 0.0) /
                                                    (seeing.paths * square(seeing.doubtful_noise))));
  }

  void find_light(const SurfacePoint& surface, SeenPoint& point) const {
    // The cache does not tell skylight from bounce, so it cannot give their sum with a factor on one.
    const bool is_cached = level_ && scene_.geometry.scene().bounce == 1;
    if (is_cached) read_light(surface, point);
    if (!is_cached && !point.is_for_sun) trace_light(surface, point);
  }

  const PathTracer& tracer_;
  const TracedScene& scene_;
  const RadianceCache* level_;
  Lattice lattice_;
};

}  // namespace

SeenPoints find_seen_points(const PathTracer& tracer, const GridSpec& spec, const GridLayout& layout,
                            std::size_t block, std::uint64_t key, const Progress& progress) {
  const Seer seer(tracer, spec);
  const std::vector<std::uint32_t>& probes = layout.blocks[block];
  std::vector<SeenPoints> found(probes.size());
  parallel_each(probes.size(), [&](std::size_t i) {
    progress.check();
    const ProbeSite& site = layout.sites[probes[i]];
    found[i] = seer.look_around(site, hash(key, spec.position(site.cell)));
  });
  SeenPoints all;
  for (const SeenPoints& some : found) {
    all.points.insert(all.points.end(), some.points.begin(), some.points.end());
    all.places.insert(all.places.end(), some.places.begin(), some.places.end());
    all.starts.push_back(static_cast<std::uint32_t>(all.points.size()));
  }
  return all;
}

}  // namespace probekiln
