// Lets noisy patches share their light with those beside them.
//
// A probe by a wall takes half its light from a few patches, which is too few for their noise to cancel.
#pragma once

#include "baker/cache/patch_map.h"
#include "baker/cache/twinned.h"

namespace probekiln {

class PatchFilter {
 public:
  // The map must outlive this.
  explicit PatchFilter(const PatchMap& map);

  // Those on its four sides that it sees, or Patch::none.
  [[nodiscard]] const std::array<std::uint32_t, 4>& neighbours(std::uint32_t patch) const {
    return neighbours_[patch];
  }

  // Steps of diffusion, in which what one patch gains another loses. `variances` are relative. At
  // `even_variance`, a step goes half-way to the mean of a patch and its neighbours. A difference that noise
  // does not explain stays.
  void diffuse(std::vector<Twinned>& light, std::span<const float> variances, float even_variance,
               int steps) const;

 private:
  const PatchMap& map_;
  std::vector<std::array<std::uint32_t, 4>> neighbours_;
};

}  // namespace probekiln
