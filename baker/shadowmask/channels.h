// Shares the shadowmask's four channels among the lamps that ask for one.
#pragma once

#include "baker/model/changes.h"
#include "baker/scene/traced_scene.h"

namespace probekiln {

bool wants_shadowmask(const Light& light);

// Lamps whose boxes meet get different channels, the strongest first. One that finds none free is left out.
std::vector<MaskedLamp> choose_mask_channels(const TracedScene& scene);

}  // namespace probekiln
