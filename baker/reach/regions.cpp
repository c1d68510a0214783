// Each region is judged whole, so that one flipped mesh or one crack does not decide it.
#include "baker/reach/regions.h"

#include <map>

namespace probekiln {
namespace {

// Lengths are in heights of the player.
constexpr struct {
  float least_area = 0.6F, least_width = 0.4F, least_height = 1.2F;
  // A hollow with no lamp or window is a room only if it is this wide, and this wide for its height. If it is
  // dark and bare too, it must be this large.
  float unlit_width = 0.6F, unlit_aspect = 0.3F, dark_area = 1;
  // Furniture is seen from this fraction of a furnished floor, and a window shows what is this far off.
  float furnished = 0.25F, window_range = 24;
  // A ledge inside a facade has this fraction of its spots at a pit.
  float ledge_pits = 0.4F;
  // The back faces that mark the inside of a prop, and the single-sided ones that mark the back of the
  // scenery.
  float prop_backs = 0.5F, backstage_backs = 0.25F;
  // Behind the scenery counts after all if the rest is less than this fraction of it: the level is inside
  // out.
  float inside_out = 0.1F;
  // A table drops away on three sides and a roof on one, along this fraction of each. Neither has this
  // fraction of the largest region's area.
  float dropping = 0.3F, largest_perch = 0.5F;
  // Scenery has no upright walls, or only towering ones.
  float scenery_plumb = 0.5F;
  std::size_t light_tries = 8;
} judging;

enum class Verdict { reachable, scenery, backstage, perch, hollow };

struct Floors {
  std::vector<const Spot*> spots;
  float area = 0;
  bool has_rooms = false;
  Bounds box;  // Along the level's axes.
  Verdict verdict = Verdict::reachable;

  // The mean over its floor.
  template <typename Measure>
  [[nodiscard]] float mean(Measure measure) const {
    float sum = 0;
    for (const Spot* spot : spots)
      sum += spot->area() * static_cast<float>(std::invoke(measure, spot->outlook));
    return sum / area;
  }

  template <typename Test>
  [[nodiscard]] bool is_true_of_some(Test test) const {
    const std::size_t tries = std::min(spots.size(), judging.light_tries);
    for (std::size_t i = 0; i < tries; ++i) {
      if (test(*spots[i * spots.size() / tries])) return true;
    }
    return false;
  }

  [[nodiscard]] bool is_scenery() const {
    return !has_rooms && mean([](const Outlook& seen) {
                           return seen.plumb < judging.scenery_plumb || seen.towering > 0;
                         }) > 0.5F;
  }

  [[nodiscard]] int dropping_sides() const {
    int sides = 0;
    for (int way = 0; way < 4; ++way) {
      float ends = 0, drops = 0;
      for (const Spot* spot : spots) {
        ends += spot->ends >> way & 1 ? spot->side : 0;
        drops += spot->drops >> way & 1 ? spot->side : 0;
      }
      sides += drops > judging.dropping * ends ? 1 : 0;
    }
    return sides;
  }
};

bool is_in_a_built_room(const Outlook& seen) {
  return seen.is_roofed() && seen.is_built() && seen.backs < judging.prop_backs;
}

Verdict judge_interior(const TracedScene& scene, const WalkRules& rules, const Floors& region) {
  const float player = rules.player_height;
  const auto is_mostly_wider = [&](float width, float aspect) {
    return region.mean([&](const Outlook& seen) {
      return seen.width >= std::max(width * player, aspect * seen.headroom);
    }) > 0.5F;
  };
  const auto pits = static_cast<float>(std::ranges::count_if(region.spots, &Spot::is_at_a_pit));
  if (pits > judging.ledge_pits * static_cast<float>(region.spots.size()) ||
      !is_mostly_wider(judging.least_width, 0) ||
      region.mean(&Outlook::height) < judging.least_height * player)
    return Verdict::hollow;

  const auto eye_of = [&](const Spot& spot) { return spot.floor + upward * (eye_fraction * player); };
  if (region.is_true_of_some([&](const Spot& spot) {
        return spot.outlook.glowing > 0 || sees_lamp(scene, eye_of(spot), 3 * spot.size);
      }))
    return Verdict::reachable;
  const bool has_window = region.is_true_of_some([&](const Spot& spot) {
    return sees_out(scene, rules.axes, eye_of(spot), judging.window_range * player);
  });
  if (!has_window && !is_mostly_wider(judging.unlit_width, judging.unlit_aspect)) return Verdict::hollow;
  if (region.mean(&Outlook::is_furnished) > judging.furnished) return Verdict::reachable;
  const bool has_light = has_window || region.is_true_of_some([&](const Spot& spot) {
    return has_any_light(scene, spot.floor);
  });
  if (region.mean(&Outlook::sure_backs) > judging.backstage_backs ||
      (!has_window && region.mean(&Outlook::backs) > judging.prop_backs))
    return has_light ? Verdict::backstage : Verdict::hollow;
  return has_light || region.area >= judging.dark_area * square(player) ? Verdict::reachable
                                                                        : Verdict::hollow;
}

// `main` is the largest region with rooms, or else that does not look like scenery, or else an empty one.
Verdict judge(const TracedScene& scene, const WalkRules& rules, const Floors& region, const Floors& main) {
  const float player = rules.player_height;
  if (std::ranges::any_of(region.spots, &Spot::is_start)) return Verdict::reachable;
  if (region.area < judging.least_area * square(player)) return Verdict::hollow;
  const auto is_near = [&](const Spot* spot) {
    const glm::vec3 at = spot->floor * rules.axes;
    return main.box.empty() ||
           glm::distance(at, glm::clamp(at, main.box.low, main.box.high)) < scenery_distance * player;
  };
  if (region.is_scenery() && std::ranges::none_of(region.spots, is_near)) return Verdict::scenery;
  const bool is_indoors = region.mean(&Outlook::is_roofed) > 0.5F;
  if (region.area < judging.largest_perch * main.area && region.dropping_sides() >= (is_indoors ? 3 : 1))
    return Verdict::perch;
  return is_indoors ? judge_interior(scene, rules, region) : Verdict::reachable;
}

}  // namespace

std::vector<Spot> keep_reachable(const TracedScene& scene, const WalkRules& rules, std::vector<Spot> spots) {
  std::map<std::uint32_t, Floors> regions;
  for (const Spot& spot : spots) {
    Floors& region = regions[spot.region];
    region.spots.push_back(&spot);
    region.area += spot.area();
    region.box.add(spot.floor * rules.axes);
  }
  const Floors nothing;
  const Floors* main = &nothing;
  for (auto& [number, region] : regions) {
    region.has_rooms = region.mean(is_in_a_built_room) * region.area >= square(rules.player_height);
    if (std::pair(region.has_rooms, region.area) > std::pair(main->has_rooms, main->area) &&
        !region.is_scenery())
      main = &region;
  }
  std::map<Verdict, float> areas;
  for (auto& [number, region] : regions) {
    region.verdict = judge(scene, rules, region, *main);
    areas[region.verdict] += region.area;
  }
  const bool is_inside_out = areas[Verdict::reachable] < judging.inside_out * areas[Verdict::backstage];
  std::erase_if(spots, [&](const Spot& spot) {
    const Verdict verdict = regions.at(spot.region).verdict;
    return verdict != Verdict::reachable && !(verdict == Verdict::backstage && is_inside_out);
  });
  return spots;
}

}  // namespace probekiln
