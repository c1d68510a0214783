// Sorts lamps into groups, and picks among a group's.
#include "baker/scene/lights/lamps.h"

#include "baker/cpu/parallel.h"

namespace probekiln {
namespace {

enum Group { sun_group, local_group, ambient_group, group_count };

Group group_of(const Lamp& lamp) {
  const LightType type = lamp.light().type;
  return type == LightType::directional ? sun_group
         : type == LightType::ambient   ? ambient_group
                                        : local_group;
}

}  // namespace

LampGroup::LampGroup(std::vector<Lamp> lamps)
    : lamps_(std::move(lamps)), is_sharp_(std::ranges::all_of(lamps_, &Lamp::is_sharp)) {
  std::vector<LightBounds> bounds;
  std::vector<double> intensities;
  intensities.reserve(lamps_.size());
  for (const Lamp& lamp : lamps_) intensities.push_back(bounds.emplace_back(lamp.bounds()).intensity);
  if (!empty() && group_of(lamps_[0]) == local_group) {
    tree_ = LightTree(bounds);
  } else {
    by_intensity_ = Distribution(intensities);
  }
}

LightSample LampGroup::sample(const Receiver& receiver, float choice, glm::vec2 u) const {
  LightTree::Pick pick;
  if (tree_.empty()) {
    const Distribution::Pick chosen = by_intensity_.pick(choice);
    pick = {static_cast<std::uint32_t>(chosen.index), chosen.probability};
  } else {
    pick = tree_.pick(receiver, choice);
  }
  if (pick.probability == 0) return {};
  // The density leaves out the choice of lamp, as Lamp::along() does, so their weights still sum to 1.
  LightSample sample = lamps_[pick.light].sample(receiver, u);
  sample.amount /= pick.probability;
  return sample;
}

Lamps::Lamps(const Geometry& geometry, const Intersector& intersector, const GroupFilter& groups) {
  const std::vector<Light>& lights = geometry.scene().lights;
  std::vector<Mounting> mountings(lights.size());
  parallel_each(lights.size(), [&](std::size_t i) {
    if (groups.admits(lights[i].group)) mountings[i] = find_mounting(lights[i], geometry, intersector);
  });
  std::array<std::vector<Lamp>, group_count> all, soft, held;
  for (const Light& light : lights) {
    const Lamp lamp(light, geometry, mountings[&light - lights.data()]);
    if (light.mode == LightMode::off || !groups.admits(light.group) || !(lamp.bounds().intensity > 0))
      continue;
    all[group_of(lamp)].push_back(lamp);
    if (lamp.is_wide()) wide.push_back(lamp);
    if (light.mode != LightMode::baked) continue;
    baked.push_back(lamp);
    held[group_of(lamp)].push_back(lamp);
    if (!lamp.is_sharp()) soft[group_of(lamp)].push_back(lamp);
  }
  suns = LampGroup(all[sun_group]);
  local = LampGroup(all[local_group]);
  ambient = LampGroup(all[ambient_group]);
  for (const std::vector<Lamp>& group : soft) {
    if (!group.empty()) baked_soft.emplace_back(group);
  }
  for (const std::vector<Lamp>& group : held) {
    if (!group.empty()) baked_kinds.emplace_back(group);
  }
}

}  // namespace probekiln
