// Moves one face of a volume at a time, out to the wall behind a spot.
#include "baker/placement/nooks.h"

#include "baker/placement/measures.h"

namespace probekiln {
namespace {

constexpr int most_widenings = 256;

class NookFiller {
 public:
  NookFiller(const TracedScene& scene, const Reach& reach, std::span<ReflectionSpec> probes)
      : scene_(scene), reach_(reach), probes_(probes) {}

  [[nodiscard]] glm::dvec3 eye(const Spot& spot) const { return scene_.geometry.to_world(reach_.eye(spot)); }

  // The highest priority of the probes that have it, other than one.
  [[nodiscard]] std::optional<int> rank_at(const Spot& spot, const ReflectionSpec* but = nullptr) const {
    std::optional<int> rank;
    for (const ReflectionSpec& probe : probes_) {
      if (&probe != but && probe.volume.box.holds(eye(spot)))
        rank = std::max(rank, std::optional(probe.volume.priority));
    }
    return rank;
  }

  void take_in(const Spot& spot) {
    std::vector<ReflectionSpec*> seeing;
    for (ReflectionSpec& probe : probes_) {
      if (sees(probe, spot)) seeing.push_back(&probe);
    }
    std::ranges::stable_sort(
        seeing, {}, [&](const ReflectionSpec* probe) { return glm::distance(probe->position, eye(spot)); });
    for (ReflectionSpec* probe : seeing) {
      if (try_widening(*probe, spot)) return;
    }
  }

 private:
  [[nodiscard]] bool sees(const ReflectionSpec& probe, const Spot& spot) const {
    return has_clear_way(scene_, scene_.geometry.from_world(probe.position), reach_.eye(spot));
  }

  bool try_widening(ReflectionSpec& probe, const Spot& spot) const {
    Box box = probe.volume.box;
    const glm::dvec3 at = box.to_local(eye(spot));
    const int axis = major_axis(glm::abs(at) - box.half_size);
    glm::dvec3 outward(0);
    outward[axis] = at[axis] > 0 ? 1 : -1;
    const auto wall = first_obstacle(scene_, reach_.eye(spot), box.rotation * outward, reach_.player_height);
    const double growth =
        (std::abs(at[axis]) + (wall ? wall->distance : spot.side) - box.half_size[axis]) / 2;
    box.center = rounded(box.center + box.rotation * outward * growth, reach_.player_height / 10);
    box.half_size[axis] = rounded(box.half_size[axis] + growth, reach_.player_height / 10);
    const auto is_wronged = [&](const Spot& other) {
      if (!box.holds(eye(other)) || probe.volume.box.holds(eye(other))) return false;
      const std::optional<int> rank = rank_at(other, &probe);
      return rank ? *rank <= probe.volume.priority
                  : other.region != spot.region || !other.outlook.is_enclosed();
    };
    if (!box.holds(eye(spot)) || std::ranges::any_of(reach_.spots, is_wronged)) return false;
    probe.volume.box = box;
    double& margin = probe.volume.margin[2 * axis + (at[axis] > 0 ? 1 : 0)];
    if (wall)
      margin = std::min(margin,
                        rounded(thickness_behind(scene_, *wall, spot.size, spot.size / 6) + spot.size / 500,
                                reach_.player_height / 10));
    return true;
  }

  const TracedScene& scene_;
  const Reach& reach_;
  std::span<ReflectionSpec> probes_;
};

}  // namespace

void take_in_nooks(const TracedScene& scene, const Reach& reach, std::span<const Volume> taken,
                   std::span<ReflectionSpec> probes) {
  NookFiller filler(scene, reach, probes);
  int tries = 0;
  for (const Spot& spot : reach.spots) {
    if (!spot.outlook.is_walled_in() || spot.outlook.headroom == 0 || filler.rank_at(spot) ||
        is_in_any(taken, filler.eye(spot), 0.5))
      continue;
    filler.take_in(spot);
    if (++tries == most_widenings) return;
  }
}

}  // namespace probekiln
