// The light that samples find in each quarter of a patch.
#pragma once

#include <array>
#include <numeric>

namespace probekiln {

struct QuarterTally {
  std::array<float, 4> sums{}, weights{};

  void add(int quarter, float value, float weight) {
    sums[quarter] += value * weight;
    weights[quarter] += weight;
  }

  // The quarter's mean over the patch's. One with no samples is taken to be like the whole.
  [[nodiscard]] float ratio(int quarter) const {
    const float sum = std::accumulate(sums.begin(), sums.end(), 0.0F);
    if (!(weights[quarter] > 0 && sum > 0)) return 1;
    return sums[quarter] / sum * (std::accumulate(weights.begin(), weights.end(), 0.0F) / weights[quarter]);
  }
};

}  // namespace probekiln
