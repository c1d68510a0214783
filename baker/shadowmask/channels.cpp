// A lamp's box is around where its rays end, with the doors out of the way. Then it is greedy graph
// colouring.
#include "baker/shadowmask/channels.h"

#include <bit>

#include "baker/cpu/parallel.h"
#include "baker/scene/solids.h"
#include "scenes/model/limits.h"

namespace probekiln {
namespace {

constexpr struct {
  std::uint32_t rays = 16384;
  float padding = 0.04F;  // Of a ray's length: a little more than the gap to the next.
} bounding;

Bounds lit_box(const TracedScene& scene, const Lamp& lamp) {
  const glm::vec3 center = lamp.bounds().corners[0];
  Bounds level = scene.geometry.bounds(), box{center, center};
  level.add(center);
  const float range = lamp.light().range > 0 ? lamp.light().range : glm::length(level.size());
  for (std::uint32_t i = 0; i < bounding.rays; ++i) {
    // Light that reaches a point half way out tells where on the lamp to start, and which way.
    const glm::vec3 point = center + fibonacci_direction(i, bounding.rays) * (range / 2);
    const LightSample light = lamp.sample({point, glm::vec3(0)}, Sampler(0, i).next2());
    if (!light) continue;
    const glm::vec3 start = point + light.direction * light.distance;
    const float length =
        std::min(scene.intersector.nearest({start, -light.direction, range, mask::solid}).distance, range);
    const glm::vec3 end = start - light.direction * length;
    box.add({end - bounding.padding * length, end + bounding.padding * length});
  }
  return box;
}

bool overlap(const MaskedLamp& a, const MaskedLamp& b) {
  return glm::all(glm::lessThan(a.low, b.high)) && glm::all(glm::lessThan(b.low, a.high));
}

}  // namespace

bool wants_shadowmask(const Light& light) {
  return light.has_shadowmask && light.mode == LightMode::indirect && light.casts_shadows &&
         light.type != LightType::ambient && light.color * light.intensity != glm::vec3(0);
}

std::vector<MaskedLamp> choose_mask_channels(const TracedScene& scene) {
  std::vector<const Lamp*> lamps;
  for (const LampGroup* group : {&scene.lamps.suns, &scene.lamps.local}) {
    const auto first = std::ssize(lamps);
    for (const Lamp& lamp : group->lamps()) {
      if (wants_shadowmask(lamp.light())) lamps.push_back(&lamp);
    }
    std::stable_sort(lamps.begin() + first, lamps.end(), [](const Lamp* a, const Lamp* b) {
      return a->bounds().intensity > b->bounds().intensity;
    });
  }
  const TracedScene open = scene.with(doors_gone);
  std::vector<MaskedLamp> wanted(lamps.size()), chosen;
  parallel_each(lamps.size(), [&](std::size_t i) {
    const Light& light = lamps[i]->light();
    wanted[i] = {static_cast<std::uint32_t>(&light - scene.geometry.scene().lights.data()), 0,
                 glm::dvec3(-limits::coordinate), glm::dvec3(limits::coordinate)};
    if (light.type == LightType::directional) return;
    const Bounds box = lit_box(open, *lamps[i]);
    const double reach = light.range > 0 ? light.range + lamps[i]->bounds().radius : limits::coordinate;
    wanted[i].low = glm::max(scene.geometry.to_world(box.low), light.position - reach);
    wanted[i].high = glm::min(scene.geometry.to_world(box.high), light.position + reach);
  });
  for (MaskedLamp& lamp : wanted) {
    std::uint32_t taken = 0;
    for (const MaskedLamp& other : chosen) taken |= overlap(lamp, other) ? 1U << other.channel : 0;
    lamp.channel = std::countr_one(taken);
    if (lamp.channel < changes::mask_channels) chosen.push_back(lamp);
  }
  return chosen;
}

}  // namespace probekiln
