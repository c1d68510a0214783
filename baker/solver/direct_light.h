// The light that reaches each patch straight from the lamps, the emitters and the bright parts of the sky.
#pragma once

#include "baker/solver/first_guess.h"
#include "baker/solver/quarter_tally.h"

namespace probekiln {

struct DirectLight {
  std::vector<Twinned> irradiances;               // That which gets through to the diffuse lobe.
  std::vector<bins::Each<PackedLight>> incident;  // All that makes no glint. Empty if the level is matte.
  std::vector<std::optional<Glint>> glints;       // Likewise.

  // How far the centre of the direct light is from the patch's, times its share of all the patch's light.
  std::vector<float> shifts;
  std::vector<QuarterTally> quarters;

  std::vector<glm::vec3> held;  // As in HeldLight.

  float dim_irradiance = 0;  // Light that is dimmer is held to the noise of this much.
};

// `effort` is a whole patch's samples for each unit of relative standard deviation in one. Light is dim
// below `dim_fraction` of the bounce light in the level's lit places.
DirectLight gather_direct_light(const Patches& patches, const FirstGuess& guess, float effort,
                                float dim_fraction, std::uint64_t key, const Progress& progress);

}  // namespace probekiln
