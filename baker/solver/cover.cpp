// Surveys the level, sizes its cells, and floods it with patches.
//
// A zone is split only where there are points enough. A survey of wide open ground leaves few in its houses,
// so it is followed up there until their zones fit them.
#include "baker/solver/cover.h"

#include "baker/cpu/parallel.h"
#include "baker/scene/survey.h"

namespace probekiln {
namespace {

constexpr struct {
  // A point is short of cells if its zone is meant for a room this many times larger than its own.
  float misfit = 2;
  // The survey is followed up while more than this fraction of the enclosed points are short of cells.
  double misfit_fraction = 0.1;
  int most_follow_ups = 5;
  std::uint32_t patch_budget = 1'000'000;  // Flooding stops past this.
  float flood_rays = 10;
  std::uint32_t flood_batch = 8192;
} covering;

ZonedSizes sizes_for(const TracedScene& scene, std::span<const SurveyPoint> points, float fraction_of_reach) {
  const Bounds bounds = points.empty() ? Bounds{glm::vec3(0), glm::vec3(1)} : scene.geometry.bounds();
  std::vector<Clearance> clearances;
  for (const SurveyPoint& point : points)
    clearances.push_back({point.surface_hit.surface.position, point.reach});
  return {bounds, std::move(clearances), fraction_of_reach};
}

// Nooks are not rooms, so no point asks for finer cells than the roomier points of the level do.
std::vector<SurveyPoint> short_of_cells(const TracedScene& scene, std::span<const SurveyPoint> points,
                                        std::vector<SurveyPoint> enclosed) {
  if (enclosed.empty()) return {};
  std::ranges::stable_sort(enclosed, {}, &SurveyPoint::reach);
  const std::size_t count = enclosed.size();
  const float room = enclosed[3 * count / 4].reach;
  const ZonedSizes reaches = sizes_for(scene, points, 1);
  std::erase_if(enclosed, [&](const SurveyPoint& point) {
    return reaches.at(point.surface_hit.surface.position).side <=
           covering.misfit * std::max(point.reach, room);
  });
  if (static_cast<double>(enclosed.size()) <= covering.misfit_fraction * static_cast<double>(count))
    return {};
  return enclosed;
}

std::vector<SurveyPoint> survey_rooms(const TracedScene& scene, std::uint64_t key) {
  std::vector<SurveyPoint> points = survey(scene, key), enclosed;
  std::ranges::copy(survey_by_doors(scene, hash(key, 1)), std::back_inserter(points));
  std::ranges::copy_if(points, std::back_inserter(enclosed), [&](const SurveyPoint& point) {
    return std::isfinite(point.reach) && !is_in_gap(scene, point);
  });
  for (int round = 0; round < covering.most_follow_ups; ++round) {
    const std::vector<SurveyPoint> wanting = short_of_cells(scene, points, enclosed);
    if (wanting.empty()) break;
    for (const SurveyPoint& point : survey_further(scene, wanting, hash(key, ~round))) {
      if (is_in_gap(scene, point)) continue;
      points.push_back(point);
      if (std::isfinite(point.reach)) enclosed.push_back(point);
    }
  }
  return points;
}

// The least fraction, from the one given, at which `budget` cells would cover all the surveyed area.
double fraction_for_area(const TracedScene& scene, std::span<const SurveyPoint> points, double fraction,
                         double budget) {
  for (;;) {
    const ZonedSizes sizes = sizes_for(scene, points, static_cast<float>(fraction));
    double cells = 0;
    for (const SurveyPoint& point : points)
      cells += point.area * square(sizes.at(point.surface_hit.surface.position).inverse);
    if (!(cells > budget)) return fraction;
    fraction *= std::max(std::sqrt(cells / budget), 1.1);
  }
}

// A survey looks through doors, and so into their leaves. Black patches there would be read in place of the
// faces beside them.
bool is_in_a_leaf(const PatchMap& map, const SurfaceHit& place) {
  const TracedScene& scene = map.scene();
  if (scene.geometry.scene().leaves.empty()) return false;
  const auto is_leafs = [&](const Hit& hit) { return hit && scene.geometry.parts()[hit.part].leaf >= 0; };
  const SurfacePoint& surface = place.surface;
  if (is_leafs(place.hit)) return !surface.is_front;
  const Hit over =
      scene.intersector.nearest(Ray{surface.above(), surface.normal, map.size_at(surface.position).side});
  return is_leafs(over) && !scene.geometry.surface_point(over, surface.normal).is_front;
}

// Every new patch sends out rays, and those that land on no patch make one. So patches cover what light can
// reach, and the first point of each is a fair sample of where rays land.
void flood(PatchMap& map, std::uint64_t key, const Progress& progress) {
  const TracedScene& scene = map.scene();
  for (std::uint32_t first = 0; first < map.count() && map.count() < covering.patch_budget;) {
    progress.check();
    const std::uint32_t count = std::min(map.count() - first, covering.flood_batch);
    std::vector<std::vector<SurfaceHit>> found(count);
    parallel_each(count, [&](std::size_t i) {
      const auto patch = static_cast<std::uint32_t>(first + i);
      const SurfacePoint from = map.first_site(patch).surface;
      const auto rays = static_cast<std::uint32_t>(covering.flood_rays * map.shape(patch).coverage) + 2;
      for (std::uint32_t k = 0; k < rays; ++k) {
        const glm::vec3 direction =
            Frame(from.normal).to_world(sample_cosine(Sampler(hash(key, patch), k).next2()));
        const Hit hit = scene.intersector.nearest(
            Ray{from.above(), direction, infinity, k % 2 ? mask::solid : mask::everything});
        if (!hit) continue;
        const SurfacePoint surface = scene.geometry.surface_point(hit, direction);
        if (map.find(surface) == Patch::none && !is_in_a_leaf(map, {hit, surface}))
          found[i].push_back({hit, surface});
      }
    });
    std::vector<SurfaceHit> surface_hits;
    for (const std::vector<SurfaceHit>& some : found)
      surface_hits.insert(surface_hits.end(), some.begin(), some.end());
    map.add(surface_hits);
    first += count;
  }
}

}  // namespace

PatchMap cover_level(const TracedScene& scene, float fraction_of_reach, double budget, std::uint64_t key,
                     const Progress& progress) {
  const std::vector<SurveyPoint> points = survey_rooms(scene, hash(key, 0));
  const auto cover = [&](double fraction) {
    PatchMap map(scene, sizes_for(scene, points, static_cast<float>(fraction)));
    std::vector<SurfaceHit> seeds;
    for (const SurveyPoint& point : points) {
      if (!is_in_a_leaf(map, point.surface_hit)) seeds.push_back(point.surface_hit);
    }
    map.add(seeds);
    flood(map, hash(key, 1), progress);
    return map;
  };

  // Open ground has much area but gets few patches, since few rays land on it. What it leaves is spent again.
  const double fraction = fraction_for_area(scene, points, fraction_of_reach, budget);
  PatchMap map = cover(fraction);
  const double spent = map.count() / budget;
  if (fraction <= fraction_of_reach || spent > 0.25) return map;
  return cover(std::max<double>(fraction * std::sqrt(spent), fraction_of_reach));
}

}  // namespace probekiln
