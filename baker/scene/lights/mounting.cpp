// Rays from the lamp measure what is near it, and how much room there is beyond.
#include "baker/scene/lights/mounting.h"

#include "baker/math/quantile.h"
#include "baker/math/sampler.h"
#include "baker/math/warps.h"

namespace probekiln {
namespace {

constexpr struct {
  std::uint32_t rays = 64, most_escapes = 2;
  int most_skins = 4, most_shells = 3;
  // A shell that is small in metres needs only some room around it. In other units it needs far more.
  float small_radius = 0.25F, some_room = 4, much_room = 25;
  float margin = 1.1F;           // For its corners, which the rays miss.
  float least_gap = 1.0F / 200;  // To a surface, as a fraction of the room.
  float snapped = 1e-6F;         // Of the level. A lamp that is nearer to a surface lies in it.
} mounting;

Ray ray_from(glm::vec3 center, std::uint32_t index) {
  return {center, sample_sphere(Sampler(0, index).next2()), infinity, mask::solid};
}

using Hits = std::array<Hit, mounting.rays>;

Hits look_around(const Intersector& intersector, glm::vec3 center) {
  Hits hits;
  for (std::uint32_t i = 0; i < mounting.rays; ++i) hits[i] = intersector.nearest(ray_from(center, i));
  return hits;
}

// Returns the radius of the closed shell that the rays end on, if they do, and moves them on through it.
std::optional<float> pass_shell(const Geometry& geometry, const Intersector& intersector, glm::vec3 center,
                                Hits& hits) {
  std::vector<float> insides(hits.size());
  std::ranges::transform(hits, insides.begin(), &Hit::distance);
  if (std::ranges::count(insides, infinity) > mounting.most_escapes) return {};
  const float inside =
      quantile(insides, 1 - (mounting.most_escapes + 0.5F) / static_cast<float>(mounting.rays));

  // Its further skins are those of the same mesh that are not much further out.
  float radius = inside;
  for (std::uint32_t i = 0; i < mounting.rays; ++i) {
    const Ray ray = ray_from(center, i);
    Hit& hit = hits[i];
    const std::uint32_t shell = hit.part;
    for (int skin = 0; hit && hit.part == shell && hit.distance < 1.5F * inside && skin < mounting.most_skins;
         ++skin) {
      radius = std::max(radius, hit.distance);
      hit = intersector.nearest(
          ray, hit.distance + 2 * geometry.surface_point(hit, ray.direction).clearance + 1e-3F * inside);
    }
  }
  return radius;
}

// A sealed room must keep its light, so a shell counts only if it is far smaller than the space around it. A
// bulb may be in a globe, and the outermost that counts is taken.
float bulb_radius(const Geometry& geometry, const Intersector& intersector, glm::vec3 center, Hits hits) {
  float bulb = 0;
  for (int shell = 0; shell < mounting.most_shells; ++shell) {
    const std::optional<float> radius = pass_shell(geometry, intersector, center, hits);
    std::vector<float> beyond;
    for (const Hit& hit : hits) {
      if (hit) beyond.push_back(hit.distance);
    }
    if (!radius || beyond.size() < mounting.rays / 8) break;
    if ((*radius < mounting.small_radius && quantile(beyond, 0.75F) > mounting.some_room * *radius) ||
        quantile(beyond, 0.5F) > mounting.much_room * *radius)
      bulb = mounting.margin * *radius;
  }
  return bulb;
}

// A lamp that is snapped to a surface is moved just off it: to where a spot points, or else to the front.
// The back of a double-sided face is taken if only that is indoors.
glm::vec3 step_off_face(const Light& light, const Geometry& geometry, const Intersector& intersector,
                        glm::vec3 center) {
  const float reach = mounting.snapped * max_component(geometry.bounds().size());
  for (std::uint32_t i = 0; i < 4; ++i) {
    const glm::vec3 way = ray_from(center, i).direction;
    const Hit hit = intersector.nearest({center - way * reach, way, 2 * reach, mask::solid});
    if (!hit) continue;
    const SurfacePoint front = geometry.front_at(hit);
    const auto is_indoors = [&](const SurfacePoint& side) {
      return intersector.is_blocked({side.above(), side.normal, infinity, mask::solid});
    };
    const bool is_back = light.type == LightType::spot
                             ? glm::dot(light.rotation * glm::vec3(0, 0, -1), front.normal) < 0
                             : geometry.parts()[hit.part].material->double_sided && !is_indoors(front) &&
                                   is_indoors(front.other_side());
    return front.normal * ((is_back ? -1.0F : 1.0F) * std::max(8 * reach, 8 * front.clearance));
  }
  return glm::vec3(0);
}

glm::vec3 step_from_nearest(const Light& light, const Geometry& geometry, const Intersector& intersector,
                            glm::vec3 center, const Hits& hits) {
  std::vector<float> distances;
  Hit nearest;
  glm::vec3 direction(0);
  for (std::uint32_t i = 0; i < mounting.rays; ++i) {
    const Ray ray = ray_from(center, i);
    const Hit& hit = hits[i];
    distances.push_back(hit.distance);
    const bool is_lit =
        light.type == LightType::point ||
        glm::dot(light.rotation * glm::vec3(0, 0, -1), ray.direction) > std::cos(light.outer_angle);
    if (!is_lit || hit.distance >= nearest.distance) continue;
    nearest = hit;
    direction = ray.direction;
  }
  if (!nearest) return glm::vec3(0);
  const SurfacePoint surface = geometry.surface_point(nearest, direction);
  const float wanted =
      mounting.least_gap * std::min(quantile(distances, 0.9F), max_component(geometry.bounds().size()) / 2);
  const float gap = glm::dot(center - surface.position, surface.normal);
  if (std::max(gap, light.radius) >= wanted ||
      intersector.is_blocked({center, surface.normal, 2 * wanted, mask::solid}))
    return glm::vec3(0);
  return surface.normal * (wanted - gap);
}

}  // namespace

Mounting find_mounting(const Light& light, const Geometry& geometry, const Intersector& intersector) {
  if (light.type != LightType::point && light.type != LightType::spot) return {};
  const glm::vec3 center = geometry.from_world(light.position);
  const glm::vec3 off = step_off_face(light, geometry, intersector, center);
  Hits hits = look_around(intersector, center + off);
  Mounting found{bulb_radius(geometry, intersector, center + off, hits), off};
  // In a corner there are three surfaces.
  for (int surface = 0; surface < 3 && found.bulb == 0; ++surface) {
    const glm::vec3 step = step_from_nearest(light, geometry, intersector, center + found.shift, hits);
    if (step == glm::vec3(0)) break;
    found.shift += step;
    hits = look_around(intersector, center + found.shift);
  }
  return found;
}

}  // namespace probekiln
