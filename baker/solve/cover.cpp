// Surveys the level, sizes its cells, and floods it with patches.
//
// A zone is split only where there are points enough. A survey of wide open ground leaves few in its houses,
// so it is followed up there until their zones fit them.
#include "baker/solve/cover.h"

#include "baker/solve/survey.h"
#include "baker/work/parallel.h"

namespace probekiln {
namespace {

// A point is short of cells if its zone is meant for a room this many times larger than its own.
constexpr float misfit = 2;

// The survey is followed up while more than this share of the enclosed points are short of cells.
constexpr double misfit_share = 0.1;
constexpr int most_follow_ups = 5;

constexpr std::uint32_t patch_budget = 2'000'000;  // None are made past this.
constexpr float flood_rays = 16;
constexpr std::uint32_t flood_batch = 8192;

ZonedSizes sizes_for(const Stage& stage, std::span<const SurveyPoint> points, float share_of_reach) {
  const Bounds bounds = points.empty() ? Bounds{glm::vec3(0), glm::vec3(1)} : stage.geometry.bounds();
  std::vector<Clearance> clearances;
  for (const SurveyPoint& point : points) clearances.push_back({point.arrival.surface.position, point.reach});
  return {bounds, std::move(clearances), share_of_reach};
}

// Nooks are not rooms, so no point asks for finer cells than the roomier points of the level do.
std::vector<SurveyPoint> short_of_cells(const Stage& stage, std::span<const SurveyPoint> points,
                                        std::vector<SurveyPoint> enclosed) {
  if (enclosed.empty()) return {};
  std::ranges::stable_sort(enclosed, {}, &SurveyPoint::reach);
  const std::size_t count = enclosed.size();
  const float room = enclosed[3 * count / 4].reach;
  const ZonedSizes reaches = sizes_for(stage, points, 1);
  std::erase_if(enclosed, [&](const SurveyPoint& point) {
    return reaches.at(point.arrival.surface.position).side <= misfit * std::max(point.reach, room);
  });
  if (static_cast<double>(enclosed.size()) <= misfit_share * static_cast<double>(count)) return {};
  return enclosed;
}

std::vector<SurveyPoint> survey_rooms(const Stage& stage, std::uint64_t key) {
  std::vector<SurveyPoint> points = survey(stage, key), enclosed;
  std::ranges::copy_if(points, std::back_inserter(enclosed), [&](const SurveyPoint& point) {
    return std::isfinite(point.reach) && !is_in_gap(stage, point);
  });
  for (int round = 0; round < most_follow_ups; ++round) {
    const std::vector<SurveyPoint> wanting = short_of_cells(stage, points, enclosed);
    if (wanting.empty()) break;
    for (const SurveyPoint& point : survey_further(stage, wanting, hash(key, ~round))) {
      if (is_in_gap(stage, point)) continue;
      points.push_back(point);
      if (std::isfinite(point.reach)) enclosed.push_back(point);
    }
  }
  return points;
}

// The least share, from the one given, at which `budget` cells would cover all the surveyed area.
double share_for_area(const Stage& stage, std::span<const SurveyPoint> points, double share, double budget) {
  for (;;) {
    const ZonedSizes sizes = sizes_for(stage, points, static_cast<float>(share));
    double cells = 0;
    for (const SurveyPoint& point : points)
      cells += point.area * square(sizes.at(point.arrival.surface.position).inverse);
    if (!(cells > budget)) return share;
    share *= std::max(std::sqrt(cells / budget), 1.1);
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

}  // namespace

PatchMap cover_level(const Stage& stage, float share_of_reach, double budget, std::uint64_t key,
                     const Progress& progress) {
  const std::vector<SurveyPoint> points = survey_rooms(stage, hash(key, 0));
  std::vector<Arrival> seeds;
  seeds.reserve(points.size());
  for (const SurveyPoint& point : points) seeds.push_back(point.arrival);
  const auto cover = [&](double share) {
    PatchMap map(stage, std::make_unique<ZonedSizes>(sizes_for(stage, points, static_cast<float>(share))),
                 level_patches_a_key);
    map.add(seeds);
    flood(map, hash(key, 1), progress);
    return map;
  };

  // Open ground has much area but gets few patches, since few rays land on it. What it leaves is spent again.
  const double share = share_for_area(stage, points, share_of_reach, budget);
  PatchMap map = cover(share);
  const double spent = map.count() / budget;
  if (share <= share_of_reach || spent > 0.25) return map;
  return cover(std::max<double>(share * std::sqrt(spent), share_of_reach));
}

}  // namespace probekiln
