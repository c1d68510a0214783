// Quantiles, plain and weighted.
#pragma once

#include <algorithm>
#include <vector>

namespace probekiln {

// `values` is not empty, and `fraction` is below 1.
inline float quantile(std::vector<float> values, float fraction) {
  const auto nth = values.begin() + static_cast<std::ptrdiff_t>(fraction * static_cast<float>(values.size()));
  std::nth_element(values.begin(), nth, values.end());
  return *nth;
}

struct Weighted {
  float value, weight;
};

inline float weighted_quantile(std::vector<Weighted> values, double fraction) {
  std::ranges::stable_sort(values, {}, &Weighted::value);
  double left = 0;
  for (const Weighted& one : values) left += fraction * one.weight;
  for (const Weighted& one : values) {
    left -= one.weight;
    if (left < 0) return one.value;
  }
  return values.back().value;
}

}  // namespace probekiln
