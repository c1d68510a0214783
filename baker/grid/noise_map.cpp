// Neyman's allocation: samples in proportion to each stratum's standard deviation.
#include "baker/grid/noise_map.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace probekiln {
namespace {

// The most nearly square grid of about this many.
glm::uvec2 grid_of(double count) {
  const double blocks = std::clamp(count, 1.0, 1e7), across = std::ceil(std::sqrt(blocks) - 0.22);
  return {across, std::round(blocks / across)};
}

}  // namespace

void NoiseMap::note_block(glm::vec2 corner, glm::vec2 size, float variance) {
  const glm::vec2 cells = size * glm::vec2(columns, rows);
  const glm::uvec2 span = glm::max(glm::uvec2(cells + 0.5F), 1U);
  const glm::uvec2 first((corner + size / glm::vec2(2U * span)) * glm::vec2(columns, rows) * (1 - 1e-7F));
  const float each = variance * cells.x * cells.y / static_cast<float>(span.x * span.y);
  for (std::uint32_t y = 0; y < span.y; ++y) {
    for (std::uint32_t x = 0; x < span.x; ++x) variances_[(first.y + y) * columns + first.x + x] += each;
  }
}

void NoiseMap::add_to(std::vector<float>& strata, std::uint32_t shift, float weight) const {
  const std::uint32_t across = columns >> shift, count = across * (rows >> shift);
  const auto slices = variances_.begin() + std::ptrdiff_t{columns} * rows;
  const double total = std::accumulate(variances_.begin(), slices, 0.0) / (columns * rows) +
                       std::accumulate(slices, variances_.end(), 0.0);
  if (!(total > 1e-30 && total < 1e37)) return;
  const auto scale = static_cast<float>(weight / total),
             cell_scale = scale / static_cast<float>(count * columns * rows);
  for (std::uint32_t i = 0; i < columns * rows; ++i) {
    strata[(i / columns >> shift) * across + (i % columns >> shift)] += variances_[i] * cell_scale;
  }
  for (std::size_t i = count; i < strata.size(); ++i)
    strata[i] += variances_[columns * rows + i - count] * scale;
}

Allotment NoiseMap::allot(double samples, std::span<const NoiseMap* const> neighbours) const {
  // Strata are as fine as leaves most of the packets free to be steered.
  const double packets = samples / packet_size;
  std::uint32_t shift = 3;
  while (shift > 0 && (columns * rows >> 2 * (shift - 1)) * (shift == 3 ? 0.5 : 3) <= packets) --shift;
  Allotment allotment{{columns >> shift, rows >> shift}};
  const std::uint32_t across = allotment.strata.x, count = allotment.direction_strata();

  std::vector<float> variances(count + variances_.size() - columns * rows);
  add_to(variances, shift, 1);
  for (const NoiseMap* other : neighbours) other->add_to(variances, shift, 0.2F);

  // A stratum also takes after those around it, since a small bright thing that it has missed so far may lie
  // across their border.
  std::vector<double> needs;
  for (std::uint32_t s = 0; s < count; ++s) {
    const std::uint32_t row = s - s % across;
    const float near = variances[row + (s + 1) % across] + variances[row + (s + across - 1) % across] +
                       variances[s < across ? s : s - across] +
                       variances[s + across < count ? s + across : s];
    needs.push_back(std::sqrt(variances[s] + near * 0.1F));
  }
  const double slices = std::accumulate(variances.begin() + count, variances.end(), 0.0);
  for (std::size_t s = count; s < variances.size(); ++s)
    needs.push_back(std::sqrt(variances[s] + slices / 16));

  // Every stratum gets a share regardless.
  const double total = std::accumulate(needs.begin(), needs.end(), 0.0),
               even = 1 / static_cast<double>(needs.size());
  for (const double need : needs) {
    allotment.blocks.push_back(
        grid_of(packets * (total > 0 ? std::max(0.35F * even, 0.9 * need / total) : even)));
  }
  return allotment;
}

}  // namespace probekiln
