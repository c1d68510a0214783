// Lets a probe share the light that its rays found with the probes on either side of it.
//
// In open air that light is nearly harmonic: the mean of two opposite neighbours is right to second order,
// and has other noise.
#pragma once

#include "baker/grid/probe_estimate.h"
#include "baker/model/grid_parts.h"

namespace probekiln {

class ProbeFilter {
 public:
  static constexpr std::uint32_t none = 0xffffffff;

  // For one block of the layout. Its probes are numbered as in the block.
  ProbeFilter(const GridSpec& spec, const GridLayout& layout, std::size_t block);

  // The probes of the block on each of its six sides, or `none`.
  [[nodiscard]] const std::array<std::uint32_t, 6>& sides(std::size_t probe) const { return sides_[probe]; }

  // Each probe goes as far toward its neighbours as lessens its error, and its variance takes in the bias
  // that this adds. `variances` are what their noise is taken to be.
  [[nodiscard]] std::vector<NoisyLight> apply(std::span<const NoisyLight* const> lights,
                                              std::span<const double> variances) const;

 private:
  std::vector<std::array<std::uint32_t, 6>> sides_;
  std::vector<std::array<bool, 3>>
      has_pair_;  // On each axis: both sides see it, and none of the three was moved.
};

}  // namespace probekiln
