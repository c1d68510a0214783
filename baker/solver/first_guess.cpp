// Jacobi iteration over sampled links. Gloss counts as matte here, and the passes that follow mend that.
#include "baker/solver/first_guess.h"

#include <numeric>
#include <utility>

#include "baker/cpu/parallel.h"

namespace probekiln {
namespace {

constexpr struct {
  float fewest_rays = 2, rays_a_cell = 8;
  int most_sheets = 8;  // Of glass, that a ray goes through.
  // A room far from the light needs its bounces however little of the level's light it has.
  int fewest_bounces = 12, most_bounces = 300;
  float long_link = 4;  // In cells.
  int smoothing_steps = 3;
  std::size_t run = 2048;
} guessing;

}  // namespace

FirstGuess::FirstGuess(const Patches& patches, std::uint64_t key, const Progress& progress)
    : patches_(patches), starts_(patches.map.count() + 1), found_(patches.map.count(), glm::vec3(0)) {
  for (std::uint32_t patch = 0; patch < patches.map.count(); ++patch) {
    starts_[patch + 1] =
        starts_[patch] + static_cast<std::uint32_t>(guessing.fewest_rays +
                                                    guessing.rays_a_cell * patches.map.shape(patch).coverage);
  }
  links_.resize(starts_.back());
  parallel_each(patches.regions.size(), [&](std::size_t i) {
    progress.check();
    const PatchRegion& region = patches.regions[i];
    for (std::uint32_t patch = region.first; patch < region.end; ++patch)
      link(patch, hash(key, i), starts_[patch] - starts_[region.first]);
  });
}

// A ray that lands on no patch is left out, so that it darkens nothing.
void FirstGuess::link(std::uint32_t patch, std::uint64_t key, std::uint32_t first_sample) {
  const PatchMap& map = patches_.map;
  const TracedScene& scene = map.scene();
  const SurfacePoint from = map.first_site(patch).surface;
  const std::span links(&links_[starts_[patch]], starts_[patch + 1] - starts_[patch]);
  float counted = 0;
  for (std::uint32_t i = 0; i < links.size(); ++i) {
    const glm::vec3 local = sample_cosine(Sampler(key, first_sample + i).next2());
    Ray ray{from.above(), Frame(from.normal).to_world(local)};
    const PathVertex previous{{ray.origin, from.normal}, cosine_density(std::max(local.z, 1e-6F))};
    glm::vec3 passed(pi * patches_.appearances[patch].catch_of(ray.direction, local.z));
    ++counted;
    for (int sheet = 0; sheet < guessing.most_sheets && passed != glm::vec3(0); ++sheet) {
      const Hit hit = scene.intersector.nearest(ray);
      if (!hit) {
        found_[patch] += passed * scene.sky.blurred_radiance(ray.direction);
        break;
      }
      const SurfacePoint surface = scene.geometry.surface_point(hit, ray.direction);
      found_[patch] += passed * scene.weighted_emission(previous, hit, surface);
      const std::uint32_t part_mask = scene.geometry.parts()[hit.part].mask;
      const glm::vec3 through =
          part_mask & mask::solid ? glm::vec3(0) : scene.bsdf(hit, surface, ray.direction).passed();
      if (max_component(through) < 0.5F) {
        const std::uint32_t other = map.find(surface);
        if (other != Patch::none)
          links[i] = {passed, other & 0x7fffffff,
                      hit.distance > guessing.long_link * map.shape(patch).size.side};
        counted -= other == Patch::none ? 1 : 0;
        break;
      }
      passed *= through;
      ray.origin = surface.below();
    }
  }
  counted = std::max(counted, 1.0F);
  found_[patch] /= counted;
  // A few links of a bumpy patch may catch more than arrives. In a closed nook that would grow at each
  // bounce.
  glm::vec3 caught(0);
  for (const Link& link : links) caught += link.weight;
  const float gain = max_component(caught * patches_.appearances[patch].albedo()) / (pi * counted);
  for (Link& link : links) link.weight /= counted * std::max(gain, 1.0F);
}

float FirstGuess::level_in_view(const PatchRegion& region, std::span<const glm::vec3> irradiances) const {
  std::vector<float> levels;
  for (const Link& link : links(region))
    levels.push_back(link.is_long ? mean_component(irradiances[link.patch]) : infinity);
  std::ranges::nth_element(levels, levels.begin() + std::ssize(levels) / 2);
  return levels[levels.size() / 2];
}

FirstGuess::Solution FirstGuess::solve(std::span<const glm::vec3> direct, float tolerance) const {
  const std::size_t count = found_.size();
  std::vector<Twinned> bounces(count);
  std::vector<float> orders(count);
  // The radiance that the last bounce added, and that this one does.
  std::vector<glm::vec3> last(count), next(count);
  std::vector<double> sums((count + guessing.run - 1) / guessing.run);
  double total = 0, added = 0;
  for (int bounce = 0; bounce < guessing.most_bounces; ++bounce, last.swap(next)) {
    parallel_each(sums.size(), [&](std::size_t run) {
      float sum = 0;
      for (std::size_t patch = run * guessing.run; patch < std::min((run + 1) * guessing.run, count);
           ++patch) {
        glm::vec3 irradiance = bounce == 0 ? found_[patch] : glm::vec3(0);
        for (std::uint32_t i = starts_[patch]; bounce > 0 && i < starts_[patch + 1]; ++i)
          irradiance += links_[i].weight * last[links_[i].patch];
        bounces[patch] += Twinned(irradiance, 0);
        orders[patch] += mean_component(irradiance) * static_cast<float>(std::max(bounce, 1));
        if (bounce == 0) irradiance += direct[patch];
        next[patch] = irradiance * patches_.appearances[patch].albedo() * (1 / pi);
        // The most that any channel has gained, as a fraction: so a dim room counts as a bright one does.
        sum += max_component(irradiance / (glm::vec3(bounces[patch]) + direct[patch] + 1e-30F));
      }
      sums[run] = sum;
    });
    const double before = std::exchange(added, std::accumulate(sums.begin(), sums.end(), 0.0));
    total = std::max(total, added);
    // What is still to come is a geometric series.
    if (bounce >= guessing.fewest_bounces && !(added * added > tolerance * total * (before - added))) break;
  }
  for (std::size_t patch = 0; patch < count; ++patch) orders[patch] /= brightness(bounces[patch]) + 1e-30F;
  patches_.filter.diffuse(bounces, std::vector(count, 0.5F), 0, guessing.smoothing_steps);
  return {std::move(bounces), std::move(orders)};
}

}  // namespace probekiln
