// Each space beside a wall votes for the player that it was built for, with the weight of its floor. Clutter
// has spaces of every smaller size, so one that is smaller than is typical must prove to be a room.
#include "baker/reach/player_height.h"

#include <ranges>
#include <set>

#include "baker/cpu/parallel.h"
#include "baker/math/quantile.h"
#include "baker/reach/outlook.h"
#include "baker/reach/walls.h"

namespace probekiln {
namespace {

constexpr struct {
  std::size_t voters = 2048;
  float horizon_eyes = 24, highest_eyes = 2.8F;
  // The player, as a fraction of a space's height, and at most of the width of a room, a yard and a street.
  float of_height = 0.6F, of_room = 0.9F, of_yard = 0.6F, of_street = 0.22F;
  float of_frontage = 0.3F;  // Of the height of a lone wall, which may have several storeys.
  // A room is at least this wide for its height, and a street this long for its width and height.
  float narrowest_room = 0.7F, street_aspect = 2.2F;
  float widest_yard = 3.5F;  // For its height. A wider space has a wall on one side only.
  // A vote from on top of something does not count: it looks down on this fraction of the compass.
  float raised = 0.2F;
  // The quantile that is typical, and the weight of a lone wall or of the back of the scenery.
  double typical = 0.38;
  float frontage_weight = 0.1F, backstage_weight = 0.02F, backstage_backs = 0.4F;
  // A room is heard below this fraction of the typical vote, and down to these: with furniture, a door or a
  // lamp.
  float smaller = 0.8F, if_furnished = 1.0F / 5, if_door = 1.0F / 40, if_lamp = 1.0F / 100;
  // It is of one height over this fraction of the compass, and at most this many times as long.
  float even_room = 0.8F, longest_room = 3.5F;
  // Its walls are within this many of its heights, and its floor within this fraction of the one beyond them.
  float farthest_wall = 3, level_within = 0.09F;
  // A backdrop votes for this many times what the level does, with few votes between. The level has at least
  // this many votes, and this fraction of the backdrop's.
  float gap = 4, in_the_gap = 0.1F, least_level = 12, level_share = 0.1F;
  // With this fraction of the weight outdoors, the streets speak for all of it.
  float street_share = 0.25F;
  // Votes up to this many times the least are for one player.
  float spread = 2.2F;
} voting;

enum class SpaceKind { room, yard, street, frontage, hillside };

struct Vote {
  SpaceKind kind;
  float player;
  glm::vec3 floor;
  Outlook outlook;
};

// The floor and the ceiling of a room reach its walls, and the top of a table does not.
bool is_closed_in(const TracedScene& scene, const glm::mat3& axes, const Vote& vote) {
  const float height = vote.outlook.height;
  const glm::vec3 eye = vote.floor + upward * (height / 2);
  int closed = 0;
  for (int i = 0; i < 16; ++i) {
    const glm::vec2 flat = on_circle((static_cast<float>(i) + 0.6F) / 16);
    const glm::vec3 direction = axes * glm::vec3(flat.x, 0, flat.y);
    const auto wall = first_obstacle(scene, eye, direction, voting.farthest_wall * height);
    if (!wall || !is_plumb(wall->surface.normal)) continue;
    const glm::vec3 beside = eye + direction * (0.9F * wall->distance);
    closed += first_obstacle(scene, beside, upward, 0.8F * height) &&
                      first_obstacle(scene, beside, -upward, 0.6F * height)
                  ? 1
                  : 0;
  }
  return closed >= 13;
}

// A cupboard or a shelf stands above the floor around it.
bool stands_on_the_floor(const TracedScene& scene, const glm::mat3& axes, const Vote& vote) {
  const float height = vote.outlook.height;
  const glm::vec3 eye = vote.floor + upward * (height / 2);
  bool has_floor_around = false;
  for (const glm::vec3& direction : {axes[0], -axes[0], axes[2], -axes[2]}) {
    const auto wall = first_obstacle(scene, eye, direction, voting.horizon_eyes * height);
    const glm::vec3 beyond = eye + direction * ((wall ? wall->distance : 0) + height / 2);
    const auto floor = first_obstacle(scene, beyond, -upward);
    has_floor_around |= floor.has_value();
    if (floor && std::abs(floor->distance - height / 2) < voting.level_within * height &&
        !first_obstacle(scene, beyond, upward, height))
      return true;
  }
  return !has_floor_around;
}

bool is_lived_in(const TracedScene& scene, const Vote& vote) {
  return vote.outlook.is_furnished() || has_any_light(scene, vote.floor);
}

// `share` is its size beside what is typical.
bool is_a_room(const TracedScene& scene, const glm::mat3& axes, const Vote& vote, float share) {
  const Outlook& outlook = vote.outlook;
  if (vote.kind != SpaceKind::room || share < voting.if_lamp || outlook.even < voting.even_room ||
      outlook.length > voting.longest_room * outlook.height || !is_closed_in(scene, axes, vote))
    return false;
  const glm::vec3 eye = vote.floor + upward * (outlook.height / 2);
  if (outlook.glowing > 0 || sees_lamp(scene, eye, outlook.length))
    return outlook.backs < voting.backstage_backs || stands_on_the_floor(scene, axes, vote);
  return outlook.backs < voting.backstage_backs && stands_on_the_floor(scene, axes, vote) &&
         ((share >= voting.if_furnished && outlook.is_furnished()) ||
          (share >= voting.if_door &&
           sees_out(scene, axes, eye, 1.5F * std::hypot(outlook.length, outlook.width))));
}

std::optional<Vote> vote_of(const Outlook& outlook, glm::vec3 floor) {
  if (outlook.raised > voting.raised) return {};
  const auto vote = [&](SpaceKind kind, float of_width) {
    return Vote{kind, std::min(voting.of_height * outlook.height, of_width * outlook.width), floor, outlook};
  };
  if (outlook.plumb < 0.5F) return vote(SpaceKind::hillside, voting.of_yard);
  if (outlook.is_roofed()) {
    const bool is_room = outlook.even >= 0.6F && outlook.width >= voting.narrowest_room * outlook.height;
    return is_room ? std::optional(vote(SpaceKind::room, voting.of_room)) : std::nullopt;
  }
  if (outlook.width > voting.widest_yard * outlook.height)
    return Vote{SpaceKind::frontage, voting.of_frontage * outlook.height, floor, outlook};
  const bool is_street = outlook.length > voting.street_aspect * std::max(outlook.width, outlook.height);
  return is_street ? vote(SpaceKind::street, voting.of_street) : vote(SpaceKind::yard, voting.of_yard);
}

// Steps out from the wall, and up or down to half the height of what is seen from there.
std::optional<Vote> vote_beside(const TracedScene& scene, const glm::mat3& axes, const SurfacePoint& wall) {
  if (!is_steep(wall.normal)) return {};
  const glm::vec3 out = glm::normalize(wall.normal * glm::vec3(1, 0, 1));
  const auto foot = first_obstacle(scene, wall.above(), -upward + out / 2.0F);
  if (!foot) return {};
  float eye_height = foot->distance;
  glm::vec3 eye = wall.above();
  for (int round = 0;; ++round) {
    const auto opposite = first_obstacle(scene, eye, out, 2 * eye_height);
    eye += out * (opposite ? opposite->distance / 2 : eye_height) / (round == 0 ? 1.0F : 2.0F);
    const auto ground = first_obstacle(scene, eye, -upward);
    if (!ground || is_steep(ground->surface.normal) || !(eye_height > 16 * ground->surface.clearance))
      return {};
    const glm::vec3 floor = ground->surface.above();
    const auto ceiling = first_obstacle(scene, floor, upward, 2 * eye_height);
    if (ceiling) eye_height = ceiling->distance / 2;
    const Outlook outlook(scene, axes, floor, eye_height, voting.horizon_eyes * eye_height);
    if (outlook.height == 0) return {};
    if (outlook.height < voting.highest_eyes * eye_height || round == 3) return vote_of(outlook, floor);
    eye_height = outlook.height / 2;
    eye = floor +
          upward *
              std::min(
                  eye_height,
                  first_obstacle(scene, floor, upward).value_or(Contact{.distance = infinity}).distance / 2);
  }
}

std::vector<Vote> gather_votes(const TracedScene& scene, const glm::mat3& axes,
                               std::span<const SurfacePoint> walls) {
  std::vector<std::optional<Vote>> cast(2 * walls.size());
  parallel_each(cast.size(), [&](std::size_t i) {
    cast[i] = vote_beside(scene, axes, i % 2 ? walls[i / 2].other_side() : walls[i / 2]);
    // The inside of a solid or a prop.
    if (cast[i] && cast[i]->outlook.is_roofed() && cast[i]->outlook.backs > 0.5F &&
        !is_lived_in(scene, *cast[i]))
      cast[i].reset();
  });
  std::vector<Vote> votes;
  for (const std::optional<Vote>& vote : cast) {
    if (vote) votes.push_back(*vote);
  }
  return votes;
}

// One for each square of floor that is about as wide as its player is tall, from the least.
std::vector<Vote> one_to_a_square(std::span<const Vote> all, const glm::mat3& axes) {
  std::vector<Vote> votes;
  std::set<std::array<float, 5>> taken;
  for (const Vote& vote : all) {
    const float octave = std::round(std::log2(vote.player / all[0].player));
    const glm::vec3 square =
        glm::round((vote.floor - all[0].floor) * axes / (all[0].player * std::exp2(octave)));
    if (taken.insert({static_cast<float>(vote.kind), octave, square.x, square.y, square.z}).second)
      votes.push_back(vote);
  }
  std::ranges::stable_sort(votes, {}, &Vote::player);
  return votes;
}

// A few houses in a wood have too few of the walls to be sure of a vote. So the rest vote too, if they are
// under a roof that no room has spoken for.
std::vector<Vote> gather_late_votes(const TracedScene& scene, const glm::mat3& axes,
                                    std::span<const SurfacePoint> walls, std::span<const Vote> votes) {
  std::vector<std::uint8_t> is_heard(walls.size());
  parallel_each(walls.size(), [&](std::size_t i) {
    const auto ceiling = first_obstacle(scene, walls[i].above(), upward + walls[i].normal / 2.0F);
    is_heard[i] = ceiling && ceiling->surface.is_front &&
                          std::ranges::none_of(votes,
                                               [&](const Vote& vote) {
                                                 return vote.kind == SpaceKind::room &&
                                                        glm::distance(vote.floor, walls[i].position) <
                                                            2 * vote.outlook.height;
                                               })
                      ? 1
                      : 0;
  });
  std::vector<SurfacePoint> late;
  for (std::size_t i = 0; i < walls.size() && late.size() < voting.voters; ++i) {
    if (is_heard[i]) late.push_back(walls[i]);
  }
  return gather_votes(scene, axes, late);
}

bool is_backstage(const Vote& vote) {
  return vote.kind == SpaceKind::room && vote.outlook.backs > voting.backstage_backs;
}

template <typename Test>
std::vector<Vote> those_of(std::span<const Vote> votes, Test test) {
  std::vector<Vote> some;
  std::ranges::copy_if(votes, std::back_inserter(some), test);
  return some;
}

// The floor that it speaks for, in the square of `unit`.
float floor_spoken_for(const Vote& vote, float unit) {
  return square(vote.player / unit) * (vote.kind == SpaceKind::frontage ? voting.frontage_weight
                                       : is_backstage(vote)             ? voting.backstage_weight
                                                                        : 1);
}

float typical_player(std::span<const Vote> votes, double fraction) {
  std::vector<Weighted> players;
  for (const Vote& vote : votes)
    players.push_back({vote.player, floor_spoken_for(vote, votes.back().player)});
  return weighted_quantile(players, fraction);
}

// Clutter fills every size up to that of the level, and then there is a gap up to that of any backdrop.
float top_of_the_level(std::span<const Vote> sorted) {
  const auto count_up_to = [&](float player) {
    return static_cast<float>(std::ranges::upper_bound(sorted, player, {}, &Vote::player) - sorted.begin());
  };
  // A kerb or a plinth is a lone wall too, and must not make a backdrop of what stands on it.
  for (const Vote& vote : sorted | std::views::reverse) {
    if (vote.kind == SpaceKind::frontage) continue;
    const float top = count_up_to(vote.player), own = top - count_up_to(vote.player / 3),
                gap = count_up_to(voting.gap * vote.player) - top,
                beyond = static_cast<float>(sorted.size()) - top - gap;
    if (beyond > 0 && gap <= voting.in_the_gap * own &&
        own >= std::max(voting.least_level, voting.level_share * beyond))
      return vote.player;
  }
  return infinity;
}

// Without hillsides and backdrops, unless there is nothing else. A square or a crossing gives way to the
// streets.
std::vector<Vote> of_the_level(const std::vector<Vote>& sorted) {
  std::vector<Vote> built =
      those_of(sorted, [](const Vote& vote) { return vote.kind != SpaceKind::hillside; });
  if (built.empty()) return sorted;
  const std::vector<Vote> outdoors =
      those_of(built, [](const Vote& vote) { return vote.outlook.roofed < 0.6F; });
  const float most = top_of_the_level(outdoors);
  std::erase_if(built, [&](const Vote& vote) {
    return vote.player > most && (vote.kind != SpaceKind::room || is_backstage(vote));
  });

  float lead = 0;
  for (const Vote& vote : built) {
    if (vote.kind != SpaceKind::room)
      lead += floor_spoken_for(vote, built.back().player) *
              ((vote.kind == SpaceKind::street ? 1.0F : 0) - voting.street_share);
  }
  if (lead <= 0) return built;
  const float street = typical_player(
      those_of(built, [](const Vote& vote) { return vote.kind == SpaceKind::street; }), voting.typical / 2);
  for (Vote& vote : built)
    vote.player = std::min(vote.player, vote.kind == SpaceKind::room ? infinity : street);
  return built;
}

}  // namespace

std::optional<float> estimate_player_height(const TracedScene& scene, const glm::mat3& axes,
                                            std::span<const SurfacePoint> walls) {
  const std::size_t first = std::min(walls.size(), voting.voters);
  std::vector<Vote> votes = gather_votes(scene, axes, walls.first(first));
  if (votes.empty()) return {};
  const std::vector<Vote> squares = one_to_a_square(votes, axes);
  const float typical = typical_player(of_the_level(squares), voting.typical);
  std::ranges::copy(gather_late_votes(scene, axes, walls.subspan(first), squares), std::back_inserter(votes));
  std::vector<std::uint8_t> is_room(votes.size());
  parallel_each(votes.size(), [&](std::size_t i) {
    is_room[i] = votes[i].player < voting.smaller * typical &&
                         is_a_room(scene, axes, votes[i], votes[i].player / typical)
                     ? 1
                     : 0;
  });
  std::vector<Vote> rooms = one_to_a_square(
      those_of(votes, [&](const Vote& vote) { return is_room[&vote - votes.data()] != 0; }), axes);
  if (rooms.empty()) return typical;
  std::erase_if(rooms,
                [least = rooms[0].player](const Vote& vote) { return vote.player > voting.spread * least; });
  return typical_player(rooms, 0.5);
}

}  // namespace probekiln
