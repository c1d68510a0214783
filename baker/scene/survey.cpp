// Scatters points over the triangles, and walks from each to see whether light is near.
#include "baker/scene/survey.h"

#include "baker/cpu/parallel.h"
#include "baker/scene/solids.h"
#include "baker/scene/triangle_picker.h"

namespace probekiln {
namespace {

constexpr std::uint32_t reach_rays = 8;

// The places that one way of picking takes, and those that are looked at from each point to be followed up.
constexpr std::uint64_t fewest_places = 2048, most_places = 1 << 17, places_in_view = 8;
constexpr std::uint32_t rays_a_leaf_side = 32;

Ray scattered_ray(const SurfacePoint& surface, glm::vec2 u) {
  return {surface.above(), Frame(surface.normal).to_world(sample_cosine(u)), infinity, mask::solid};
}

// The longest of a few rays, so that clutter nearby does not hide the room.
float reach_from(const TracedScene& scene, const SurfacePoint& surface, std::uint64_t key) {
  float longest = 0;
  std::uint32_t escaped = 0;
  for (std::uint32_t i = 0; i < reach_rays; ++i) {
    const Hit hit = scene.intersector.nearest(scattered_ray(surface, Sampler(key, i).next2()));
    if (hit) longest = std::max(longest, hit.distance);
    escaped += hit ? 0 : 1;
  }
  if (3 * escaped > reach_rays) return infinity;
  return longest;
}

std::uint32_t places_to_pick(const TracedScene& scene) {
  return static_cast<std::uint32_t>(
      std::clamp<std::uint64_t>(triangle_count(scene.geometry.scene()) / 64, fewest_places, most_places));
}

}  // namespace

// In a room, most rays that skim a surface meet a wall within a few reaches.
bool is_in_gap(const TracedScene& scene, const SurveyPoint& point) {
  if (!std::isfinite(point.reach)) return false;
  constexpr float rise = 0.01F, reaches_to_wall = 4;
  const SurfacePoint& surface = point.surface_hit.surface;
  std::uint32_t walls = 0;
  for (std::uint32_t i = 0; i < reach_rays; ++i) {
    const float angle = 2 * pi * static_cast<float>(i) / reach_rays;
    const glm::vec3 along = Frame(surface.normal).to_world({std::cos(angle), std::sin(angle), rise});
    if (scene.intersector.is_blocked(Ray{surface.above(), along, reaches_to_wall * point.reach, mask::solid}))
      ++walls;
  }
  return 2 * walls < reach_rays;
}

std::vector<SurveyPoint> survey(const TracedScene& scene, std::uint64_t key) {
  // Picking by area finds the large, plain surfaces, and by its root the places with detail.
  const std::array<TrianglePicker, 2> pickers = {{{scene.geometry, 1}, {scene.geometry, 0.5}}};
  if (pickers[0].empty() || pickers[1].empty()) return {};
  const std::uint32_t each = places_to_pick(scene);

  std::vector<SurveyPlace> places(2 * each);
  parallel_each(places.size(), [&](std::size_t i) {
    Sampler sampler(hash(key, i / each), i % each);
    const auto [hit, area] = pickers[i / each].pick(sampler);
    places[i] = {hit, i < each ? area / static_cast<float>(each) : 0, sampler};
  });
  return survey(scene, places, key);
}

std::vector<SurveyPoint> survey_further(const TracedScene& scene, std::span<const SurveyPoint> around,
                                        std::uint64_t key) {
  const TrianglePicker by_count(scene.geometry, 0);
  const std::size_t picked = places_to_pick(scene),
                    seen = std::min<std::size_t>(places_in_view * around.size(), most_places);
  std::vector<SurveyPlace> places(picked + seen);
  parallel_each(places.size(), [&](std::size_t i) {
    Sampler sampler(hash(key, 0), static_cast<std::uint32_t>(i));
    const Hit hit =
        i < picked ? by_count.pick(sampler).first
                   : scene.intersector.nearest(scattered_ray(
                         around[(i - picked) * around.size() / seen].surface_hit.surface, sampler.next2()));
    places[i] = {hit, 0, sampler};
  });
  std::erase_if(places, [](const SurveyPlace& place) { return !place.hit; });
  return survey(scene, places, hash(key, 1));
}

std::vector<SurveyPoint> survey_by_doors(const TracedScene& scene, std::uint64_t key) {
  // The largest triangle of each leaf.
  std::vector<std::pair<float, Hit>> faces(scene.geometry.scene().leaves.size());
  const std::span<const Part> parts = scene.geometry.shut_parts();
  for (std::uint32_t part = 0; part < parts.size(); ++part) {
    for (std::uint32_t i = 0; parts[part].leaf >= 0 && i < parts[part].mesh->triangles.size(); ++i) {
      auto& [area, hit] = faces[parts[part].leaf];
      if (parts[part].area(i) > area)
        std::tie(area, hit) = std::pair(parts[part].area(i), Hit{part, i, glm::vec2(1.0F / 3)});
    }
  }
  const Intersector through_doors = scene.intersector.with(doors_gone);
  std::vector<SurveyPoint> points;
  for (const auto& [area, face] : faces) {
    for (std::uint32_t i = 0; face && i < 2 * rays_a_leaf_side; ++i) {
      const SurfacePoint front = scene.geometry.front_at(face);
      const Ray ray = scattered_ray(i % 2 ? front : front.other_side(), Sampler(key, i / 2).next2());
      const Hit hit = through_doors.nearest(ray);
      if (!hit) continue;
      const SurfacePoint surface = scene.geometry.surface_point(hit, ray.direction);
      points.push_back({{hit, surface}, reach_from(scene, surface, hash(key, i)), 0});
    }
  }
  return points;
}

std::vector<SurveyPoint> survey(const TracedScene& scene, std::span<const SurveyPlace> places,
                                std::uint64_t key) {
  std::vector<SurveyPoint> points(2 * places.size());
  parallel_each(places.size(), [&](std::size_t i) {
    auto [hit, area, sampler] = places[i];
    SurfacePoint surface = scene.geometry.surface_point(hit, {0, 1, 0});
    for (std::size_t side = 2 * i; side < 2 * i + 2; ++side, surface = surface.other_side()) {
      if (finds_light(scene, surface, sampler))
        points[side] = {{hit, surface}, reach_from(scene, surface, hash(key, side)), area};
    }
  });
  std::erase_if(points, [](const SurveyPoint& point) { return !point.surface_hit.hit; });

  // Light gets into overlapping solids, but nobody looks there. Mostly back faces mean an inside-out level.
  const auto is_inside = [&](const SurveyPoint& point) {
    return !point.surface_hit.surface.is_front &&
           !scene.geometry.parts()[point.surface_hit.hit.part].material->double_sided;
  };
  std::ptrdiff_t enclosed = 0, inside = 0;
  for (const SurveyPoint& point : points) {
    if (!std::isfinite(point.reach)) continue;
    ++enclosed;
    inside += is_inside(point) ? 1 : 0;
  }
  if (3 * inside <= 2 * enclosed) std::erase_if(points, is_inside);
  return points;
}

}  // namespace probekiln
