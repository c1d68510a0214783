// Turns what was traced for doors and for the shadowmask into the changes that a grid stores.
#pragma once

#include "baker/grid/fit/blends.h"

namespace probekiln {

// One layer with its doors shut. Only a fitted one has blends.
struct ShutLayer {
  std::span<const ProbeLight* const> traced;
  std::span<const RadianceSh> probes;
  const FitPoints* fit = nullptr;
  const Blends* blends = nullptr;
};

// These add to the grid's changes. Each door's state is fitted as the shut one was, to the same points, so
// that what is left between the two is the door's doing.
void fit_light_changes(const GridLayout& layout, const LayerLight& layer, std::uint32_t number,
                       const ShutLayer& shut, BakedGrid& grid);
void fit_shadow_changes(const GridLayout& layout, const LayerLight& layer, BakedGrid& grid);

}  // namespace probekiln
