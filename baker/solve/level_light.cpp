// Sizes the cells, floods the level with patches, and gathers their light.
//
// Cell sizes and the noise of a patch both follow the root of the target error: a quarter of the error has
// four times the patches, each with four times the samples.
#include "baker/solve/level_light.h"

#include "baker/solve/gather.h"
#include "baker/solve/survey.h"
#include "baker/work/parallel.h"

namespace probekiln {
namespace {

// At the normal target of 2%: the cells across a room, and a whole patch's samples for each unit of relative
// standard deviation in one sample. For a given RMS error, samples are best in proportion to that deviation.
constexpr float cells_a_reach = 28, samples_a_deviation = 120, most_deviation = 7;

constexpr int passes = 8;

// At the normal target: the noise at which pooling gains about as much as its blur loses.
constexpr float pooled_noise = 0.03F;

// Cells grow until this many would cover the level, or fewer for a rougher target. Patches are not made past
// the second number.
constexpr double cell_budget = 600'000;
constexpr std::uint32_t patch_budget = 2'000'000;

constexpr int patches_a_key = 4;
constexpr float flood_rays = 16;
constexpr std::uint32_t flood_batch = 8192;

float coarseness(const TraceSettings& settings) {
  return std::sqrt(settings.target_error / 0.02F);
}

std::unique_ptr<CellSizes> choose_sizes(const Stage& stage, std::span<const SurveyPoint> points,
                                        const TraceSettings& settings) {
  const Bounds bounds = points.empty() ? Bounds{glm::vec3(0), glm::vec3(1)} : stage.geometry.bounds();
  std::vector<Clearance> clearances;
  for (const SurveyPoint& point : points) clearances.push_back({point.arrival.surface.position, point.reach});
  const double budget = cell_budget / std::max(square(coarseness(settings)), 1.0F);
  for (double scale = coarseness(settings) / cells_a_reach;;) {
    auto sizes = std::make_unique<ZonedSizes>(bounds, clearances, static_cast<float>(scale));
    double cells = 0;
    for (const SurveyPoint& point : points)
      cells += point.area * square(sizes->at(point.arrival.surface.position).inverse);
    if (!(cells > budget)) return sizes;
    scale *= std::max(std::sqrt(cells / budget), 1.1);
  }
}

// Every new patch sends out rays, and those that land on no patch make one. So patches cover what light can
// reach, and the first point of each is a fair sample of where rays land.
void flood(PatchMap& map, std::uint64_t key, const Progress& progress) {
  const Stage& stage = map.stage();
  for (std::uint32_t first = 0; first < map.count() && map.count() < patch_budget;) {
    progress.check();
    const std::uint32_t count = std::min(map.count() - first, flood_batch);
    std::vector<std::vector<Arrival>> found(count);
    parallel_each(count, [&](std::size_t i) {
      const auto patch = static_cast<std::uint32_t>(first + i);
      const SurfacePoint from = map.first_site(patch).surface;
      const auto rays = static_cast<std::uint32_t>(flood_rays * map.shape(patch).coverage) + 2;
      for (std::uint32_t k = 0; k < rays; ++k) {
        const glm::vec3 direction =
            Frame(from.normal).to_world(sample_cosine(Sampler(hash(key, patch), k).next2()));
        const Hit hit = stage.intersector.nearest(
            Ray{from.above(), direction, infinity, k % 2 ? mask::solid : mask::everything});
        if (!hit) continue;
        const SurfacePoint surface = stage.geometry.surface_point(hit, direction);
        if (map.find(surface) == Patch::none) found[i].push_back({hit, surface});
      }
    });
    std::vector<Arrival> arrivals;
    for (const std::vector<Arrival>& some : found) arrivals.insert(arrivals.end(), some.begin(), some.end());
    map.add(arrivals);
    first += count;
  }
}

GatherPlan plan_gathering(const PatchMap& map, const TraceSettings& settings, std::uint64_t key) {
  GatherPlan plan{
      .key = key, .passes = passes, .feeds_back = true, .pooled_noise = pooled_noise * coarseness(settings)};
  const float effort = samples_a_deviation / square(coarseness(settings));
  for (std::uint32_t i = 0; i < map.count(); ++i) {
    const float samples = effort * map.shape(i).coverage;
    plan.efforts.push_back({samples, samples * most_deviation});
  }
  return plan;
}

template <typename Stream>
void transfer_light(Stream& stream, LightCache& level) {
  auto& [map, cached_kinds, light, glances] = level;
  archive::transfer(stream, map);
  archive::transfer(stream, cached_kinds);
  archive::transfer(stream, light);
  archive::transfer(stream, glances);
}

}  // namespace

std::vector<std::uint8_t> save_solved(const LightCache& level) {
  archive::Saver saver;
  ZonedSizes sizes = dynamic_cast<const ZonedSizes&>(level.map.sizes());
  archive::transfer(saver, sizes);
  transfer_light(saver, const_cast<LightCache&>(level));
  return std::move(saver.saved);
}

LightCache load_solved(const Stage& stage, std::span<const std::uint8_t> saved) {
  archive::Loader loader{saved};
  auto sizes = std::make_unique<ZonedSizes>();
  archive::transfer(loader, *sizes);
  LightCache level{{stage, std::move(sizes), patches_a_key}};
  transfer_light(loader, level);
  return level;
}

// A probe sees the patches next to it too large for their errors to cancel. A patch is only one of many.
Shortcuts probe_shortcuts(const LightCache& level, const TraceSettings& settings) {
  return {.level = &level, .spread = 1.3F, .least_roughness = std::sqrt(2 * settings.target_error)};
}

Shortcuts surface_shortcuts(const LightCache& level, const TraceSettings& settings) {
  return {
      .level = &level, .spread = 4, .least_roughness = std::sqrt(5 * std::min(settings.target_error, 0.05F))};
}

LightCache solve_level(const Stage& stage, const TraceSettings& settings, const Progress& progress) {
  const std::uint64_t key = hash(settings.seed, 1);
  const std::vector<SurveyPoint> points = survey(stage, hash(key, 0));
  // A sun's shadows are sharp at any distance, and cost only one ray.
  LightCache cache{{stage, choose_sizes(stage, points, settings), patches_a_key},
                   stage.light_kinds() & ~lights::suns};
  std::vector<Arrival> seeds;
  seeds.reserve(points.size());
  for (const SurveyPoint& point : points) seeds.push_back(point.arrival);
  cache.map.add(seeds);
  flood(cache.map, hash(key, 1), progress);
  progress.advance(0.15);
  gather(cache, PathTracer(stage, surface_shortcuts(cache, settings)),
         plan_gathering(cache.map, settings, hash(key, 2)), progress.part(0.85));
  return cache;
}

}  // namespace probekiln
