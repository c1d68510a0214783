// Where a probe's noise comes from, and so where its next samples should go.
#pragma once

#include <algorithm>
#include <cstdint>
#include <glm/common.hpp>
#include <span>
#include <vector>

#include "baker/scene/geometry/packets.h"

namespace probekiln {

// A rectangle of the unit square that sample_sphere() maps to directions. Each block is one packet.
struct Stratum {
  glm::vec2 corner, size;
  glm::uvec2 blocks;
};

// A round of samples.
struct Allotment {
  std::vector<Stratum> strata;
  std::vector<std::uint32_t> slices;  // The packets for each slice of the lights' own samplers.
};

class NoiseMap {
 public:
  static constexpr std::uint32_t columns = 64, rows = 32, cells = columns * rows;

  explicit NoiseMap(std::uint32_t slices) : variances_(cells + slices) {}

  // Both take the variance that the probe would have with one packet, times the round's weight. A ray's is as
  // if the sphere were all like it, times the fraction that it stands for. Strata may be noted at the same
  // time.
  void note_rays(const Stratum& stratum, const VectorPacket<2>& places, const Packet<float>& variances) {
    const glm::vec2 last = (stratum.corner + stratum.size) * glm::vec2(columns, rows) - 0.5F;
    Packet<int> found;
    for (int i = 0; i < packet_size; ++i) {
      found[i] = static_cast<int>(std::min(places.rows[1][i] * rows, last.y)) * int{columns} +
                 static_cast<int>(std::min(places.rows[0][i] * columns, last.x));
    }
    for (int i = 0; i < packet_size; ++i) variances_[found[i]] += variances[i];
  }
  void note_slice(std::uint32_t slice, float variance) { variances_[cells + slice] += variance; }

  [[nodiscard]] Allotment first_allotment() const;

  // About `samples`, within `most` if a first round would fit. Neighbours are noisy in like directions.
  [[nodiscard]] Allotment allot(double samples, double most,
                                std::span<const NoiseMap* const> neighbours) const;

 private:
  [[nodiscard]] std::vector<float> needs(std::span<const NoiseMap* const> neighbours) const;

  std::vector<float> variances_;
};

}  // namespace probekiln
