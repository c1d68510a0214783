// The lamps whose shadows are baked, by channel.
#pragma once

#include "baker/model/changes.h"
#include "baker/scene/traced_scene.h"

namespace probekiln {

class Shadowmask {
 public:
  Shadowmask() = default;

  // The scene has every light group, and must outlive this.
  Shadowmask(const TracedScene& scene, std::span<const MaskedLamp> lamps) {
    for (const LampGroup* group : {&scene.lamps.suns, &scene.lamps.local}) {
      for (const Lamp& lamp : group->lamps()) {
        const auto found = std::ranges::find(lamps, &lamp.light() - scene.geometry.scene().lights.data(),
                                             &MaskedLamp::light);
        if (found == lamps.end()) continue;
        channels_[found->channel].emplace_back(
            Bounds{scene.geometry.from_world(found->low), scene.geometry.from_world(found->high)}, &lamp);
      }
    }
  }

  [[nodiscard]] bool empty() const { return channels_[0].empty(); }

  // That of a channel whose box is within `margin` of a point, or null.
  [[nodiscard]] const Lamp* lamp_at(std::uint32_t channel, glm::vec3 point, float margin = 0) const {
    for (const auto& [box, lamp] : channels_[channel]) {
      if (Bounds{box.low - margin, box.high + margin}.holds(point)) return lamp;
    }
    return nullptr;
  }

 private:
  std::array<std::vector<std::pair<Bounds, const Lamp*>>, changes::mask_channels> channels_;
};

}  // namespace probekiln
