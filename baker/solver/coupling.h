// How the light of each region follows that of the regions that it sees.
//
// A pass of rays takes light one bounce on, so between pale walls an error in the light that it reads would
// take dozens of passes to fade. This carries each pass's change through all further bounces at once: a
// coarse-grid correction, as in multigrid methods. Changes are relative, so none takes light through a wall.
#pragma once

#include "baker/solver/first_guess.h"

namespace probekiln {

// A region's irradiance, summed over its area.
struct RegionLight {
  Twinned direct{0};
  Twinned measured{0};  // Bounce light, as its own rays have found it.
  Twinned read{0};      // Bounce light, as the rays of others have read it.
};

class Coupling {
 public:
  // `irradiances` are about right for each patch, with the direct light.
  Coupling(const Patches& patches, const FirstGuess& guess, std::span<const glm::vec3> irradiances);

  // For each region, the fraction by which its measured light would grow, had its rays read the final light.
  [[nodiscard]] std::vector<glm::vec4> corrections(std::span<const RegionLight> regions) const;

 private:
  struct Source {
    glm::vec4 fraction;  // Of the bounce light.
    std::uint32_t region;
  };

  std::vector<std::vector<Source>> sources_;
};

}  // namespace probekiln
