// The sun that grids keep beside their SH9.
#pragma once

#include "baker/model/results.h"
#include "baker/scene/lights/lamps.h"
#include "baker/scene/lights/sky_light.h"

namespace probekiln {

struct MainSun : Sun {
  std::optional<Lamp> lamp;  // None if it is the sky's.

  [[nodiscard]] bool gave(const LightSample& sample) const {
    return lamp ? sample.lamp == &lamp->light() : !sample.lamp && !sample.is_of_an_emitter();
  }
};

// The sky's bright part, if it is narrow.
std::optional<Sun> find_sky_sun(const SkyLight& sky);

// The strongest of that and of the baked directional lamps that are narrow and have no cookie.
std::optional<MainSun> find_main_sun(const Lamps& lamps, const SkyLight& sky);

}  // namespace probekiln
