// Points on the surface send shadow rays to the nearest eyes, and to some others.
#include "baker/lightmap/audience.h"

#include "baker/scene/solids.h"

namespace probekiln {
namespace {

constexpr struct {
  std::size_t most_eyes = 1024, near_eyes = 8, far_eyes = 16;
  int plain_sight = 3;
  // In heights of the player: how low and high eyes are, the spacing of points, and how far off is still
  // close.
  float lowest = 0.45F, highest = 0.95F, spacing = 0.25F, close = 6;
  float fewest_points = 2, most_points = 48;
  // That must agree before a single-sided surface is lit on its back.
  float points_to_turn = 4;
  // And it must be part of a room that is wound outward, where this fraction of so many rays end on backs.
  float outward_room = 0.15F;
  int room_rays = 8;
  // Eyes in the dark can be in a void that the level only encloses by chance, or in an attic, whose lit top
  // those outside cannot see.
  float dark_vote = 0.05F, vote_beyond = 0.25F;
  // What is unseen from the ground may be seen from the air, if it is outdoors.
  float outdoors = 0.5F, indoors = 0.25F, least_weight = 1.0F / 64;
} regarding;

// The nearest come first.
std::vector<glm::vec3> eyes_to_try(const Audience& audience, glm::vec3 point) {
  std::vector<std::pair<float, std::uint32_t>> order(audience.eyes.size());
  for (std::uint32_t i = 0; i < order.size(); ++i)
    order[i] = {glm::dot(audience.eyes[i] - point, audience.eyes[i] - point), i};
  const std::size_t near = std::min(regarding.near_eyes, order.size());
  std::ranges::partial_sort(order, order.begin() + static_cast<std::ptrdiff_t>(near));
  std::vector<glm::vec3> eyes;
  for (std::size_t i = 0; near > 0 && i < near + regarding.far_eyes; ++i)
    eyes.push_back(audience.eyes[i < near ? order[i].second : hash(i, glm::dvec3(point)) % order.size()]);
  return eyes;
}

bool is_seen_by(const TracedScene& scene, std::span<const glm::vec3> eyes, glm::vec3 point, glm::vec3 normal,
                int wanted = 1) {
  for (const glm::vec3& eye : eyes) {
    wanted -= glm::dot(eye - point, normal) > 0 && is_in_view(scene, point, eye) ? 1 : 0;
    if (wanted == 0) return true;
  }
  return false;
}

// Of rays from a surface, the fraction that end on backs.
float share_of_backs(const TracedScene& scene, const SurfacePoint& surface, Sampler& sampler) {
  float backs = 0;
  for (int i = 0; i < regarding.room_rays; ++i) {
    const auto contact =
        first_contact(scene, surface.above(), Frame(surface.normal).to_world(sample_cosine(sampler.next2())));
    backs += contact && !contact->surface.is_front ? 1 : 0;
  }
  return backs / regarding.room_rays;
}

}  // namespace

Audience gather_audience(const Reach& reach) {
  Audience audience{reach.player_height};
  const std::size_t count = std::min(reach.spots.size(), regarding.most_eyes);
  for (std::uint32_t i = 0; i < count; ++i)
    audience.eyes.push_back(
        reach.spots[i * reach.spots.size() / count].floor +
        upward * (reach.player_height * glm::mix(regarding.lowest, regarding.highest, Sampler(0, i).next())));
  return audience;
}

bool is_in_sight(const TracedScene& scene, const Audience& audience, glm::vec3 point, glm::vec3 normal) {
  return is_seen_by(scene, eyes_to_try(audience, point), point, normal);
}

bool is_in_plain_sight(const TracedScene& scene, const Audience& audience, glm::vec3 point,
                       glm::vec3 normal) {
  return is_seen_by(scene, eyes_to_try(audience, point), point, normal, regarding.plain_sight);
}

Regard regard(const TracedScene& scene, const Audience& audience, std::span<const PartTriangle> triangles) {
  if (audience.eyes.empty()) return {};
  std::vector<double> areas;
  areas.reserve(triangles.size());
  for (const auto& [instance, triangle] : triangles)
    areas.push_back(scene.geometry.parts()[instance].area(triangle));
  const Distribution by_area(areas);
  if (by_area.empty()) return {};
  const auto count = static_cast<std::uint32_t>(
      std::clamp(static_cast<float>(by_area.total()) / square(regarding.spacing * audience.height),
                 regarding.fewest_points, regarding.most_points));
  const bool is_double_sided = scene.geometry.parts()[triangles[0].instance].material->double_sided;
  float fronts = 0, backs = 0, nearness = 0, outward = 0;
  bool is_outdoors = false;
  for (std::uint32_t i = 0; i < count; ++i) {
    Sampler sampler(0, i);
    const auto [instance, triangle] = triangles[by_area.pick(sampler.next()).index];
    const SurfacePoint front =
        scene.geometry.front_at({instance, triangle, sample_triangle(sampler.next2())});
    const std::vector<glm::vec3> eyes = eyes_to_try(audience, front.position);
    const auto vote = [&](const SurfacePoint& side, float& own, float& other) {
      if (!is_seen_by(scene, eyes, side.above(), side.normal)) return;
      const bool is_lit = finds_light(scene, side, sampler);
      own += is_lit ? 1 : regarding.dark_vote;
      other += !is_lit && is_double_sided && finds_light(scene, side.other_side(), sampler)
                   ? regarding.vote_beyond
                   : 0;
    };
    vote(front, fronts, backs);
    vote(front.other_side(), backs, fronts);
    outward += is_double_sided || fronts > 0
                   ? 0
                   : share_of_backs(scene, front.other_side(), sampler) / static_cast<float>(count);
    nearness +=
        square(std::min(regarding.close * audience.height / glm::distance(eyes[0], front.position), 1.0F)) /
        static_cast<float>(count);
    is_outdoors =
        is_outdoors || (fronts == 0 && !first_contact(scene, front.above(), front.normal + upward * 0.9F));
  }
  const bool may_turn = is_double_sided || (fronts == 0 && backs >= regarding.points_to_turn &&
                                            outward > regarding.outward_room);
  const Side side = backs > fronts && may_turn ? Side::back : fronts > 0 ? Side::front : Side::unseen;
  const float weight = std::sqrt(nearness) * (side != Side::unseen ? 1
                                              : is_outdoors        ? regarding.outdoors
                                                                   : regarding.indoors);
  return {side, std::exp2(std::round(std::log2(std::max(weight, regarding.least_weight))))};
}

}  // namespace probekiln
