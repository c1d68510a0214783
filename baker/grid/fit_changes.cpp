// Only the probes that a door changes are fitted again.
#include "baker/grid/fit_changes.h"

#include <deque>
#include <map>
#include <set>
#include <utility>

#include "baker/grid/fit/fit_light.h"
#include "baker/grid/fit/fit_sun.h"
#include "baker/math/warps.h"

namespace probekiln {
namespace {

constexpr float trust_in_a_change = 0.7F;  // For a point that has no other light.

// An exposure past 1 stays there, so that the edge of a shadow behind glass keeps its place.
float mask_exposure(const SunShare& share) {
  const float passed = mean_component(share.tint);
  return passed < 0.99F ? std::min(share.exposure, passed) : share.exposure;
}

template <typename Value>
void fill_buried_changes(const GridLayout& layout, std::map<std::uint32_t, Value>& changes) {
  for (const auto& [probe, source, weight] : layout.fills) {
    const auto found = changes.find(source);
    if (found == changes.end()) continue;
    Value& sum = changes.try_emplace(probe, Value{}).first->second;
    if constexpr (std::is_same_v<Value, RadianceSh>) {
      sum.add(found->second, weight);
    } else {
      sum += found->second * weight;
    }
  }
}

std::map<std::uint32_t, RadianceSh> fit_door(const LayerLight& layer, std::uint32_t door,
                                             const ShutLayer& shut) {
  std::map<std::uint32_t, RadianceSh> changes;
  std::deque<ProbeLight> lights;
  std::vector<const ProbeLight*> traced(shut.traced.size());
  std::vector<SeenPoint> points = shut.fit ? shut.fit->points : std::vector<SeenPoint>();
  std::size_t first_point = 0;
  for (const BlockLight& block : layer.blocks) {
    const auto change = std::ranges::find(block.changes, door, &BlockChange::door);
    const std::size_t first = std::exchange(first_point, first_point + block.points.size());
    if (change == block.changes.end()) continue;
    for (const auto& [probe, light] : change->probes) {
      changes[probe] = light.sh;
      lights.emplace_back(*shut.traced[probe]).add(light, 1);
      traced[probe] = &lights.back();
    }
    if (!shut.fit) continue;
    for (const auto& [index, irradiance] : change->points) {
      if (shut.fit->numbers[first + index] == FitPoints::held_back) continue;
      SeenPoint& point = points[shut.fit->numbers[first + index]];
      point.irradiance = glm::max(point.irradiance + irradiance, 0.0F);
      const float share = mean_component(irradiance) / (mean_component(point.irradiance) + 1e-30F);
      if (point.is_known)
        point.trust = glm::mix(point.trust, trust_in_a_change, square(std::clamp(share, 0.0F, 1.0F)));
    }
  }
  if (!shut.fit) return changes;
  const std::vector<RadianceSh> open = fit_light(traced, points, *shut.blends, shut.probes);
  for (auto& [probe, change] : changes) (change = open[probe]).add(shut.probes[probe], -1);
  return changes;
}

}  // namespace

void fit_light_changes(const GridLayout& layout, const LayerLight& layer, std::uint32_t number,
                       const ShutLayer& shut, BakedGrid& grid) {
  std::set<std::uint32_t> doors;
  for (const BlockLight& block : layer.blocks) {
    for (const BlockChange& change : block.changes) doors.insert(change.door);
  }
  for (const std::uint32_t door : doors) {
    std::map<std::uint32_t, RadianceSh> changes = fit_door(layer, door, shut);
    fill_buried_changes(layout, changes);
    GridChange& stored = grid.changes.emplace_back(GridChange{door, changes::Of::light, number});
    for (const auto& [probe, light] : changes) {
      stored.probes.push_back(probe);
      stored.lights.push_back(light);
    }
  }
}

void fit_shadow_changes(const GridLayout& layout, const LayerLight& layer, BakedGrid& grid) {
  ShadowPointLists all;
  for (const BlockLight& block : layer.blocks) {
    for (const ShadowPoints& some : block.shadows) all.add(some);
  }
  std::ranges::stable_partition(all.lists, [](const ShadowPoints& some) { return some.door == no_door; });
  std::map<std::pair<std::uint32_t, changes::Of>, std::map<std::uint32_t, glm::vec4>> tables;
  std::vector<glm::vec4> shut_mask(all.lists.empty() ? 0 : layout.sites.size(), glm::vec4(0));
  for (const auto& [door, channel, points, changed] : all.lists) {
    if (door != no_door && changed.empty()) continue;
    const bool is_sun = channel == ShadowPoints::of_sun;
    const Blends blends(grid.spec, layout, points);
    const std::vector<SunShare> shares = fit_sun(layout.sites.size(), nullptr, points, blends);
    auto& table = tables[{door, is_sun ? changes::Of::sun : changes::Of::shadowmask}];
    const auto note = [&](std::uint32_t probe) {
      glm::vec4& change = table.try_emplace(probe, 0).first->second;
      if (is_sun) {
        const SunShare &open = shares[probe], &shut = grid.sun->shares[probe];
        change = {open.exposure > 0 ? open.tint - shut.tint : glm::vec3(0), open.exposure - shut.exposure};
        return;
      }
      const auto c = static_cast<int>(channel);
      change[c] = mask_exposure(shares[probe]) - (door == no_door ? 0 : shut_mask[probe][c]);
      if (door == no_door) shut_mask[probe][c] = change[c];
    };
    for (std::uint32_t probe = 0; door == no_door && probe < shares.size(); ++probe) {
      if (!blends.of_probe(probe).empty()) note(probe);
    }
    for (const std::uint32_t point : changed) {
      for (const Blends::Term& term : blends.of_point(point)) note(term.index);
    }
  }
  for (auto& [kind, table] : tables) {
    fill_buried_changes(layout, table);
    GridChange& stored = grid.changes.emplace_back(GridChange{kind.first, kind.second});
    for (const auto& [probe, share] : table) {
      stored.probes.push_back(probe);
      stored.shares.push_back(share);
    }
  }
}

}  // namespace probekiln
