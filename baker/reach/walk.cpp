// A flood over walkable spans, as in Recast (Mononen, 2009), but with rays in place of voxels. The squares
// are those of a quadtree, and each is a fixed fraction of the space that it is in, so a hall costs what a
// room does.
#include "baker/reach/walk.h"

#include <map>
#include <numeric>

#include "baker/cpu/parallel.h"
#include "baker/math/quantile.h"
#include "baker/reach/walls.h"

namespace probekiln {
namespace {

// Lengths are in heights of the player.
constexpr struct {
  float least_side = 0.3F, step = 0.3F, shoulder = 0.09F, narrowest = 0.3F, horizon = 24;
  // How far from a wall one goes over open ground.
  float range = 4;
  // The size of a space: the least of all, and that at the foot of a wall in the open.
  float least_size = 2, open_size = 4.7F;
  float sides_a_size = 5;
  float steepest_floor = 0.7F;  // The least that its normal points up.
  int deepest = 24, smoothing_rounds = 3;
  // Past this, the walk starts again with larger squares: first in the open, and then everywhere.
  std::size_t most_spots = 1 << 16;
  int coarser_in_the_open = 2;
} walking;

float size_of(const Outlook& outlook, float player) {
  const float open = walking.open_size + std::min(outlook.nearest / player, walking.range) / 2;
  if (!outlook.is_enclosed()) return open * player;
  const float width =
                  (outlook.is_walled_in() ? outlook.width : std::max(outlook.span, outlook.height)) / player,
              length = outlook.is_walled_in() ? std::min(outlook.length / player, 2 * width) : width,
              size = std::cbrt(outlook.height / player * width * length);
  return std::clamp(size, walking.least_size, outlook.is_roofed() ? infinity : open) * player;
}

// A square of the quadtree, and which of the floors in it.
struct Span {
  int level;
  std::int64_t x, z;
  std::uint32_t part = 0, triangle = 0;

  auto operator<=>(const Span&) const = default;
};

struct Landing {
  Span span;
  glm::vec3 floor;
};

struct Stride {
  std::optional<Landing> landing;
  bool is_drop = false, is_pit = false;
};

class Walker {
 public:
  Walker(const TracedScene& scene, const WalkRules& rules, glm::vec3 anchor, int coarseness,
         const Progress& progress)
      : scene_(scene),
        rules_(rules),
        progress_(progress),
        player_(rules.player_height),
        anchor_(anchor),
        coarseness_(coarseness) {
    const Scene& level = scene.geometry.scene();
    const std::vector<WorldBounds> boxes = instance_bounds(level);
    for (std::size_t i = 0; i < boxes.size(); ++i) {
      if (!is_context(level, level.instances[i])) own_.add(boxes[i]);
    }
  }

  // Sets out from the floors below those points that no spot is near. False if there are too many spots.
  bool set_out(std::span<const glm::vec3> points, bool are_starts) {
    std::vector<std::optional<Landing>> landings(points.size());
    parallel_each(points.size(), [&](std::size_t i) { landings[i] = first_landing(points[i], are_starts); });
    std::vector<std::uint32_t> fresh = admit(landings);
    for (const std::optional<Landing>& landing : landings) {
      if (are_starts && landing && known_.at(landing->span) != none)
        spots_[known_.at(landing->span)].is_start = true;
    }
    while (!fresh.empty()) {
      progress_.check();
      if (spots_.size() > walking.most_spots) return false;
      fresh = spread(fresh);
    }
    return true;
  }

  // Most of the later points are then near a spot.
  bool set_out_in_turn(std::span<const glm::vec3> points) {
    for (std::size_t first = 0, count = 16; first < points.size(); first += count, count *= 2) {
      if (!set_out(points.subspan(first, std::min(count, points.size() - first)), false)) return false;
    }
    return true;
  }

  [[nodiscard]] std::vector<glm::vec3> those_nearby(std::vector<glm::vec3> points) const {
    Bounds walked;
    for (const Spot& spot : spots_) walked.add(spot.floor * rules_.axes);
    const Bounds near{walked.low - scenery_distance * player_, walked.high + scenery_distance * player_};
    std::erase_if(points,
                  [&](glm::vec3 point) { return !walked.empty() && !near.holds(point * rules_.axes); });
    return points;
  }

  std::vector<Spot> take_spots() {
    // A nook between two pieces of furniture is not a small room.
    for (int round = 0; round < walking.smoothing_rounds; ++round) {
      std::vector<std::vector<float>> sizes(spots_.size());
      for (std::uint32_t i = 0; i < spots_.size(); ++i) sizes[i] = {spots_[i].size};
      for (const auto& [from, to] : links_) sizes[from].push_back(spots_[to].size);
      for (std::uint32_t i = 0; i < spots_.size(); ++i) spots_[i].size = quantile(sizes[i], 0.5F);
    }
    for (std::uint32_t i = 0; i < spots_.size(); ++i) spots_[i].region = root_of(i);
    return std::move(spots_);
  }

 private:
  static constexpr std::uint32_t none = 0xffffffff;

  [[nodiscard]] float side_of(int level) const { return std::ldexp(walking.least_side * player_, level); }

  [[nodiscard]] int level_for(const Spot& spot) const {
    const int finest =
        static_cast<int>(std::log2(std::max(spot.size / walking.sides_a_size / side_of(0), 1.0F)));
    return finest + (spot.outlook.is_enclosed() ? indoor_coarseness() : coarseness_);
  }
  [[nodiscard]] int indoor_coarseness() const {
    return std::max(coarseness_ - walking.coarser_in_the_open, 0);
  }

  // Squares are set off from the anchor, which is on a wall, so that no centre lies on a round figure from
  // it.
  [[nodiscard]] Span span_at(glm::vec3 point, int level) const {
    const glm::dvec3 at =
        glm::dvec3((point - anchor_) * rules_.axes + 0.0917F * player_) / double{side_of(level)};
    return {level, std::llround(std::floor(at.x)), std::llround(std::floor(at.z))};
  }
  [[nodiscard]] glm::vec3 center_of(const Span& span, float y) const {
    const glm::vec3 at =
        (glm::vec3(glm::i64vec3(span.x, 0, span.z)) + 0.5F) * side_of(span.level) - 0.0917F * player_;
    glm::vec3 center = anchor_ + rules_.axes * at;
    center.y = y;
    return center;
  }

  // The floor below a point, if one can stand on it.
  [[nodiscard]] std::optional<Landing> land(Span span, glm::vec3 point) const {
    const Hit hit = scene_.intersector.nearest(Ray{point, -upward});
    if (!hit) return {};
    const SurfacePoint surface = scene_.geometry.surface_point(hit, -upward);
    if (surface.normal.y < walking.steepest_floor) return {};
    span.part = hit.part;
    span.triangle = hit.triangle;
    return Landing{span, surface.above()};
  }

  [[nodiscard]] std::optional<Landing> first_landing(glm::vec3 point, bool is_start) const {
    const auto below = land({}, point);
    if (!below) return {};
    const glm::vec3 eye = below->floor + upward * (eye_fraction * player_);
    if (!has_clear_way(scene_, below->floor, eye)) return {};
    for (int level = 0; level <= highest_level_ && !is_start; ++level) {
      const Span span = span_at(eye, level);
      for (auto at = known_.lower_bound(span);
           at != known_.end() &&
           std::tie(at->first.level, at->first.x, at->first.z) == std::tie(level, span.x, span.z);
           ++at) {
        if (at->second == none) continue;
        const glm::vec3 floor = spots_[at->second].floor;
        if (std::abs(floor.y - below->floor.y) < player_ / 2 &&
            has_clear_way(scene_, eye, {floor.x, eye.y, floor.z}))
          return {};
      }
    }
    const Span span = span_at(eye, indoor_coarseness());
    const glm::vec3 center = center_of(span, eye.y);
    return has_clear_way(scene_, eye, center) ? land(span, center) : std::nullopt;
  }

  // Straight, or after a step to either side, since a door is seldom in line with the squares.
  [[nodiscard]] bool fits_through(glm::vec3 from, glm::vec3 to) const {
    const glm::vec3 aside = glm::normalize(glm::cross(to - from, upward)),
                    shoulder = aside * (walking.shoulder * player_);
    return std::ranges::any_of(std::array{0.0F, -0.33F, 0.33F}, [&](float sidestep) {
      const glm::vec3 step = aside * (sidestep * glm::distance(from, to)), start = from + step,
                      end = to + step;
      return has_clear_way(scene_, start, end) && has_clear_way(scene_, start + shoulder, end + shoulder) &&
             has_clear_way(scene_, start - shoulder, end - shoulder) && has_clear_way(scene_, from, start) &&
             has_clear_way(scene_, end, to);
    });
  }

  [[nodiscard]] Stride stride(const Spot& spot, int way) const {
    const int level = level_for(spot);
    const glm::vec3 eye = spot.floor + upward * (eye_fraction * player_),
                    ahead = rules_.axes[way / 2 * 2] * (way % 2 ? side_of(level) : -side_of(level));
    // The square's own centre may be on a boundary of the level below.
    const Span span = span_at(eye + ahead + (rules_.axes[0] + rules_.axes[2]) * (side_of(0) / 4), level);
    glm::vec3 target = center_of(span, eye.y);
    const float step = std::max(walking.step * player_, 0.8F * glm::distance(eye, target));
    if (!fits_through(eye, target)) {
      target.y += step - walking.step * player_;
      if (!fits_through(eye, target)) return {};
    }
    const auto landing = land(span, target);
    if (landing && std::abs(landing->floor.y - spot.floor.y) <= step) return {landing};
    if (!first_obstacle(scene_, target, -upward))
      return {.is_pit = first_obstacle(scene_, target, upward).has_value()};
    // A parapet hides the drop behind it.
    const auto is_drop = [&](glm::vec3 point) {
      const auto ground = first_obstacle(scene_, point, -upward);
      return ground && ground->surface.position.y < spot.floor.y - step;
    };
    return {{},
            is_drop(target) || (has_clear_way(scene_, target, target + ahead) && is_drop(target + ahead))};
  }

  [[nodiscard]] std::optional<Spot> try_landing(const Landing& landing) const {
    const glm::dvec3 world = scene_.geometry.to_world(landing.floor);
    if (glm::distance(glm::clamp(world, own_.low, own_.high), world) > player_ / 2) return {};
    const auto spot = stand_at(scene_, rules_, landing.floor, side_of(landing.span.level));
    return spot && (spot->outlook.nearest < walking.range * player_ || spot->outlook.is_roofed())
               ? spot
               : std::nullopt;
  }

  // Returns the new spots.
  std::vector<std::uint32_t> admit(std::span<const std::optional<Landing>> landings) {
    std::vector<Landing> unknown;
    for (const std::optional<Landing>& landing : landings) {
      if (landing && known_.emplace(landing->span, none).second) unknown.push_back(*landing);
    }
    std::vector<std::optional<Spot>> tried(unknown.size());
    parallel_each(tried.size(), [&](std::size_t i) { tried[i] = try_landing(unknown[i]); });
    std::vector<std::uint32_t> fresh;
    for (std::size_t i = 0; i < tried.size(); ++i) {
      if (!tried[i]) continue;
      highest_level_ = std::max(highest_level_, unknown[i].span.level);
      parents_.push_back(
          fresh.emplace_back(known_[unknown[i].span] = static_cast<std::uint32_t>(spots_.size())));
      spots_.push_back(*tried[i]);
    }
    return fresh;
  }

  std::vector<std::uint32_t> spread(std::span<const std::uint32_t> from) {
    std::vector<std::optional<Landing>> landings(4 * from.size());
    parallel_each(from.size(), [&](std::size_t i) {
      for (int way = 0; way < 4; ++way) {
        const Stride next = stride(spots_[from[i]], way);
        landings[4 * i + way] = next.landing;
        spots_[from[i]].drops |= next.is_drop ? 1 << way : 0;
        spots_[from[i]].is_at_a_pit |= next.is_pit;
      }
    });
    std::vector<std::uint32_t> fresh = admit(landings);
    for (std::size_t i = 0; i < landings.size(); ++i) {
      const std::uint32_t next = landings[i] ? known_.at(landings[i]->span) : none;
      if (next == none) {
        spots_[from[i / 4]].ends |= 1 << i % 4;
        continue;
      }
      links_.emplace_back(from[i / 4], next);
      const std::uint32_t a = root_of(from[i / 4]), b = root_of(next);
      parents_[std::max(a, b)] = std::min(a, b);
    }
    return fresh;
  }

  std::uint32_t root_of(std::uint32_t spot) {
    while (parents_[spot] != spot) spot = parents_[spot] = parents_[parents_[spot]];
    return spot;
  }

  const TracedScene& scene_;
  const WalkRules& rules_;
  const Progress& progress_;
  float player_;
  glm::vec3 anchor_;
  int coarseness_, highest_level_ = 0;
  WorldBounds own_;
  std::map<Span, std::uint32_t> known_;  // `none` where nobody can stand.
  std::vector<Spot> spots_;
  std::vector<std::uint32_t> parents_;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> links_;
};

std::vector<glm::vec3> points_beside(const TracedScene& scene, std::span<const SurfacePoint> walls,
                                     float player) {
  std::vector<glm::vec3> points(2 * walls.size());
  parallel_each(points.size(), [&](std::size_t i) {
    const SurfacePoint wall = i % 2 ? walls[i / 2].other_side() : walls[i / 2];
    const auto opposite = first_obstacle(scene, wall.above(), wall.normal, player);
    points[i] = wall.above() + wall.normal * ((opposite ? opposite->distance : player) / 2);
  });
  return points;
}

}  // namespace

std::optional<Spot> stand_at(const TracedScene& scene, const WalkRules& rules, glm::vec3 floor, float side) {
  const float player = rules.player_height;
  const glm::dvec3 waist = scene.geometry.to_world(floor + upward * (player / 2));
  if (std::ranges::any_of(rules.excluded, [&](const Box& box) { return box.holds(waist); }) ||
      first_obstacle(scene, floor, upward, player))
    return {};
  const Outlook outlook(scene, rules.axes, floor, eye_fraction * player, walking.horizon * player);
  if (outlook.narrowest < walking.narrowest * player) return {};
  return Spot{floor, side, size_of(outlook, player), outlook};
}

std::vector<Spot> walk_level(const TracedScene& scene, const WalkRules& rules,
                             std::span<const glm::vec3> starts, std::span<const SurfacePoint> walls,
                             const Progress& progress) {
  if (walls.empty()) return {};
  // Slopes are walked only near what is built, if anything is.
  std::vector<SurfacePoint> upright, leaning;
  for (const SurfacePoint& wall : walls) (is_plumb(wall.normal) ? upright : leaning).push_back(wall);
  const std::vector<glm::vec3> by_walls = points_beside(scene, upright, rules.player_height),
                               by_slopes = points_beside(scene, leaning, rules.player_height);
  for (int coarseness = 0; coarseness < walking.deepest; ++coarseness) {
    Walker walker(scene, rules, (upright.empty() ? leaning : upright)[0].position, coarseness, progress);
    if (walker.set_out(starts, true) && walker.set_out_in_turn(by_walls) &&
        walker.set_out_in_turn(walker.those_nearby(by_slopes)))
      return walker.take_spots();
  }
  return {};
}

}  // namespace probekiln
