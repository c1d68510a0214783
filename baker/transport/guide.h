// Path guiding: learns which way a surface's light comes from, and sends more rays there.
#pragma once

#include <algorithm>
#include <array>
#include <numeric>

#include "baker/math/warps.h"
#include "baker/scene/geometry/packets.h"

namespace probekiln {

// A histogram over the unit square that sample_cosine() maps to directions.
class Guide {
  static constexpr int columns = 16, rows = 8, bins = columns * rows;

 public:
  struct Draw {
    glm::vec2 u;
    float weight;  // The inverse of the density.
    int bin;
  };

  struct Draws {
    VectorPacket<2> u;
    Packet<float> weights;
    Packet<int> found;

    [[nodiscard]] Draw operator[](std::size_t lane) const { return {u[lane], weights[lane], found[lane]}; }
  };

  class Warp {
   public:
    // Keeps stratified numbers stratified.
    [[nodiscard]] Draw draw(glm::vec2 u) const {
      int bin = 0;
      for (int step = bins / 2; step > 0; step /= 2) bin += starts_[bin + step] <= u.x ? step : 0;
      return draw_in(bin, u);
    }

    [[nodiscard]] Draws draw(const VectorPacket<2>& u) const {
      Draws draws;
      draws.found = {};
      for (int step = bins / 2; step > 0; step /= 2) {
        for (int i = 0; i < packet_size; ++i)
          draws.found[i] += step & -int{starts_[draws.found[i] + step] <= u.rows[0][i]};
      }
      for (int i = 0; i < packet_size; ++i) {
        const Draw draw = draw_in(draws.found[i], u[i]);
        draws.u.set(i, draw.u);
        draws.weights[i] = draw.weight;
      }
      return draws;
    }

    // Of draw(), relative to that of sample_cosine(), for a direction in its frame.
    [[nodiscard]] float density(glm::vec3 local) const {
      const float turns = std::atan2(local.y, local.x) * (1 / (2 * pi)) + 0.5F;
      const int bin = std::min(static_cast<int>(turns * columns), columns - 1) +
                      columns * std::clamp(static_cast<int>((1 - square(local.z)) * rows), 0, rows - 1);
      return (starts_[bin + 1] - starts_[bin]) * bins;
    }

   private:
    [[nodiscard]] Draw draw_in(int bin, glm::vec2 u) const {
      const float inverse = 1 / (starts_[bin + 1] - starts_[bin]);
      const float within = std::min((u.x - starts_[bin]) * inverse, 0.9999F);
      const int row = bin / columns;
      return {{(static_cast<float>(bin - row * columns) + within) * (1.0F / columns),
               (static_cast<float>(row) + u.y) * (1.0F / rows)},
              inverse * (1.0F / bins),
              bin};
    }

    friend class Guide;
    std::array<float, bins + 1> starts_{};
  };

  // `radiance` is what the drawn ray found, in any unit that keeps its square in range.
  void learn(const Draw& draw, float radiance) {
    sums_[draw.bin] += glm::vec2(radiance * radiance, 1) * draw.weight;
    ++samples_;
  }

  [[nodiscard]] bool has_learned() const { return samples_ >= 256; }

  // The least variance comes from a density that follows the root of the mean square. Bins share with their
  // neighbours, and some rays stay unguided, the more so the less has been learned.
  [[nodiscard]] Warp warp() const {
    std::array<float, bins> needs{};
    const float shared = 0.02F + 0.1F * 1000 / (samples_ + 1000);
    const glm::vec2 all = std::accumulate(sums_.begin(), sums_.end(), glm::vec2(0));
    float total = 0;
    for (int bin = 0; bin < bins; ++bin) {
      const int row_start = bin - bin % columns;
      const glm::vec2 near =
          sums_[row_start + (bin + 1) % columns] + sums_[row_start + (bin + columns - 1) % columns] +
          sums_[bin < columns ? bin : bin - columns] + sums_[bin + columns < bins ? bin + columns : bin];
      const glm::vec2 sum = sums_[bin] + near * shared + all * 1e-5F;
      total += needs[bin] = std::sqrt(sum.x / (sum.y + 1e-30F));
    }
    const float guided = total > 0 && total < 1e30F ? 0.82F * samples_ / (samples_ + 200) : 0;
    Warp warp;
    for (int bin = 0; bin < bins; ++bin) {
      warp.starts_[bin + 1] =
          warp.starts_[bin] + (1 - guided) / bins + (guided > 0 ? guided * needs[bin] / total : 0);
    }
    warp.starts_[bins] = 1;
    return warp;
  }

 private:
  // Of weighted squares and of weights. Their ratio is the same in every bin under even light, however the
  // rays fell.
  std::array<glm::vec2, bins> sums_{};
  float samples_ = 0;
};

}  // namespace probekiln
