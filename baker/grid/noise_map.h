// Where a probe's noise comes from, and so where its next samples should go.
#pragma once

#include <cstdint>
#include <glm/vec2.hpp>
#include <span>
#include <vector>

#include "baker/trace/intersector.h"

namespace probekiln {

// A round of samples. The sphere is cut into strata of equal area, and each stratum into blocks, each of
// which is one packet of rays. After those come slices of the sky's and the emitters' own samplers.
struct Allotment {
  glm::uvec2 strata;               // Around the sphere, and from top to bottom.
  std::vector<glm::uvec2> blocks;  // For each stratum and slice.

  [[nodiscard]] std::uint32_t direction_strata() const { return strata.x * strata.y; }
};

class NoiseMap {
 public:
  explicit NoiseMap(std::uint32_t slices) : variances_(columns * rows + slices) {}

  // Both take the variance that the probe would have if the block were the whole sphere or the slice, times a
  // weight for the round. Different strata may be noted at the same time.
  void note_block(glm::vec2 corner, glm::vec2 size, float variance);
  void note_slice(std::uint32_t slice, float variance) { variances_[columns * rows + slice] += variance; }

  // A round of about `samples`. Probes that stand near tend to be noisy in the same directions.
  [[nodiscard]] Allotment allot(double samples, std::span<const NoiseMap* const> neighbours) const;

 private:
  static constexpr std::uint32_t columns = 64, rows = 32;

  void add_to(std::vector<float>& strata, std::uint32_t shift, float weight) const;

  std::vector<float> variances_;
};

}  // namespace probekiln
