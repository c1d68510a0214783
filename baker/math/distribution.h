// Picks an item in proportion to its weight.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "baker/math/warps.h"

namespace probekiln {

// Inverts the running sum. Unlike an alias table, that keeps stratified numbers stratified.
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
  }

  [[nodiscard]] bool empty() const { return ends_.empty(); }
  [[nodiscard]] double total() const { return total_; }

  // `u` is below 1, and the distribution is not empty.
  [[nodiscard]] Pick pick(float u) const {
    // A binary search with no branch to mispredict.
    std::size_t index = 0;
    for (std::size_t left = ends_.size(); left > 1; left -= left / 2)
      index += ends_[index + left / 2 - 1] <= u ? left / 2 : 0;
    const float start = index > 0 ? ends_[index - 1] : 0, width = ends_[index] - start;
    return {index, width, std::min((u - start) / width, below_one)};
  }

 private:
  std::vector<float> ends_;
  double total_ = 0;
};

}  // namespace probekiln
