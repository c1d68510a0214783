// Picks an item in proportion to its weight.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "baker/math/warps.h"

namespace probekiln {

// Inverts the running sum, from a guide table (Chen and Asau, 1974). Unlike an alias table, that keeps
// stratified numbers stratified.
class Distribution {
 public:
  struct Pick {
    std::size_t index;
    float probability;
    float remainder;  // Uniform in [0, 1) again.
  };

  Distribution() = default;
  explicit Distribution(std::span<const double> weights) {
    for (const double weight : weights) total_ += weight;
    if (!(total_ > 0)) return;
    double sum = 0;
    ends_.reserve(weights.size());
    for (const double weight : weights) ends_.push_back(static_cast<float>((sum += weight) / total_));
    firsts_.resize(std::bit_ceil(ends_.size()));
    for (std::uint32_t slot = 0, index = 0; slot < firsts_.size(); ++slot) {
      while (ends_[index] <= static_cast<float>(slot) / static_cast<float>(firsts_.size())) ++index;
      firsts_[slot] = index;
    }
  }

  [[nodiscard]] bool empty() const { return ends_.empty(); }
  [[nodiscard]] double total() const { return total_; }

  // `u` is below 1, and the distribution is not empty.
  [[nodiscard]] Pick pick(float u) const {
    std::size_t index = firsts_[static_cast<std::uint32_t>(u * static_cast<float>(firsts_.size()))];
    while (ends_[index] <= u) ++index;
    const float start = index > 0 ? ends_[index - 1] : 0, width = ends_[index] - start;
    return {index, width, std::min((u - start) / width, below_one)};
  }

 private:
  std::vector<float> ends_;
  std::vector<std::uint32_t> firsts_;  // The first item that may be picked in each equal slice of `u`.
  double total_ = 0;
};

}  // namespace probekiln
