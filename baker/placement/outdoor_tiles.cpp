// Stands each probe where it sees the most ground nearby that has none yet. Every spot then goes to its
// nearest.
#include "baker/placement/outdoor_tiles.h"

#include <utility>

#include "baker/cpu/parallel.h"
#include "baker/placement/measures.h"
#include "baker/placement/zone.h"
#include "baker/reach/walls.h"

namespace probekiln {
namespace {

// Lengths are in heights of the player.
constexpr struct {
  // A probe serves at least this far, and this fraction of the height of the walls beside it.
  float least_range = 5, of_walls = 0.7F;
  // It is worth having for this much ground, and this fraction of what the first one serves.
  float least_area = 4, least_share = 0.2F;
  // It serves less well from nearer a wall than this, or from this much above the ground.
  float enough_clearance = 1, raised = 0.25F;
  std::size_t most_spots = 1536;
} tiling;

class Tiler {
 public:
  Tiler(const TracedScene& scene, const Reach& reach, std::span<const Spot* const> spots, std::size_t budget)
      : scene_(scene), reach_(reach), player_(reach.player_height) {
    const std::size_t count = std::min(spots.size(), tiling.most_spots);
    float area = 0;
    for (std::size_t i = 0; i < count; ++i) {
      spots_.push_back(spots[i * spots.size() / count]);
      areas_.push_back(spots_.back()->area() / square(player_) * static_cast<float>(spots.size()) /
                       static_cast<float>(count));
      area += areas_.back();
    }
    views_.resize(count);
    const float needed_range = std::sqrt(area / static_cast<float>(budget));
    parallel_each(count, [&](std::size_t i) { views_[i] = look_from(*spots_[i], needed_range); });
  }

  std::vector<const Spot*> choose(std::size_t budget) {
    std::vector<const Spot*> places;
    for (float enough = 0; places.size() < budget;) {
      std::vector<float> gains(views_.size());
      for (std::size_t i = 0; i < views_.size(); ++i) {
        for (const auto& [spot, worth] : views_[i]) gains[i] += worth * areas_[spot];
      }
      const std::size_t best = std::ranges::max_element(gains) - gains.begin();
      float area = 0;
      for (const auto& [spot, worth] : views_[best]) area += std::exchange(areas_[spot], 0.0F);
      if (area < enough || area == 0) break;
      enough = std::max({enough, tiling.least_area, tiling.least_share * area});
      places.push_back(spots_[best]);
    }
    return places;
  }

 private:
  using View = std::vector<std::pair<std::size_t, float>>;  // Spots, and how well each is served.

  [[nodiscard]] View look_from(const Spot& spot, float needed_range) const {
    const float range = std::max(player_ * std::max(needed_range, tiling.least_range),
                                 tiling.of_walls * spot.outlook.crest),
                clearance =
                    std::clamp(spot.outlook.nearest / (tiling.enough_clearance * player_), 0.1F, 1.0F);
    View view;
    for (std::size_t i = 0; i < spots_.size(); ++i) {
      const float distance = glm::distance(spot.floor, spots_[i]->floor) / range;
      if (distance < 1 && is_in_view(scene_, reach_.eye(spot), reach_.eye(*spots_[i])))
        view.emplace_back(i, clearance * (1 - distance / 2) *
                                 (spot.floor.y > spots_[i]->floor.y + tiling.raised * player_ ? 0.5F : 1));
    }
    return view;
  }

  const TracedScene& scene_;
  const Reach& reach_;
  float player_;
  std::vector<const Spot*> spots_;
  std::vector<float> areas_;  // That no probe serves yet.
  std::vector<View> views_;
};

// `box` is along the level's axes.
ReflectionSpec probe_for(const TracedScene& scene, const Reach& reach, const Spot& place, const Bounds& box) {
  const double player = reach.player_height, turn = least_turn(reach.turn);
  const glm::dvec3 size =
      glm::abs(turned(90 * std::round((reach.turn - turn) / 90)) * glm::dvec3(box.size()));
  Volume volume{{rounded(scene.geometry.to_world(reach.axes * box.center()), player / 10),
                 rounded(size / 2.0 + player / 2, player / 10), turned(turn)}};
  volume.margin.fill(rounded(std::max(std::max(size.x, size.z) / 4, player), player));
  return {name_for("outside", volume.box), rounded(scene.geometry.to_world(reach.eye(place)), player / 10),
          volume};
}

}  // namespace

std::vector<ReflectionSpec> tile_outdoors(const TracedScene& scene, const Reach& reach,
                                          std::span<const Spot* const> spots, std::size_t budget) {
  if (spots.empty() || budget == 0) return {};
  const std::vector<const Spot*> places = Tiler(scene, reach, spots, budget).choose(budget);
  std::vector<Bounds> boxes(places.size());
  for (const Spot* spot : spots) {
    const auto nearest = std::ranges::min_element(
        places, {}, [&](const Spot* place) { return glm::distance(place->floor, spot->floor); });
    Bounds& box = boxes[nearest - places.begin()];
    box.add(spot->outlook.nearby);
    box.add(spot->floor * reach.axes + upward * std::max(spot->outlook.crest, reach.player_height));
  }
  std::vector<ReflectionSpec> probes;
  probes.reserve(places.size());
  for (std::size_t i = 0; i < places.size(); ++i)
    probes.push_back(probe_for(scene, reach, *places[i], boxes[i]));
  return probes;
}

}  // namespace probekiln
