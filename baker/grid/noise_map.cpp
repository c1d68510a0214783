// Neyman's allocation: samples in proportion to the standard deviation. The sphere is halved again and again
// until each part deserves about one packet, so a dark wall is one stratum and a window is hundreds.
#include "baker/grid/noise_map.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace probekiln {
namespace {

constexpr std::uint32_t map_columns = NoiseMap::columns, map_rows = NoiseMap::rows,
                        map_cells = NoiseMap::cells;
constexpr struct {
  double fewest_packets = 32;
  // A cell takes after the same cell of each neighbouring probe, and after the cells around it, since a small
  // bright thing that it has missed so far may lie across their border.
  float neighbour_weight = 0.3F;
  float border_weight = 0.1F;
  // This fraction of the samples is spread evenly regardless.
  float even_fraction = 0.25F;
} allotting;

// In sixteen running sums, which vectorise.
float sum_of(std::span<const float> values) {
  Packet<float> sums{};
  const std::size_t whole = values.size() - values.size() % packet_size;
  for (std::size_t first = 0; first < whole; first += packet_size) {
    for (int i = 0; i < packet_size; ++i) sums[i] += values[first + i];
  }
  return std::accumulate(values.begin() + static_cast<std::ptrdiff_t>(whole), values.end(),
                         std::accumulate(sums.begin(), sums.end(), 0.0F));
}

// The most nearly square grid of about this many.
glm::uvec2 grid_of(double count) {
  const double blocks = std::clamp(count, 1.0, 1e7), across = std::ceil(std::sqrt(blocks) - 0.22);
  return {across, std::round(blocks / across)};
}

// How many packets any rectangle of cells deserves.
class PacketBudget {
 public:
  PacketBudget(std::span<const float> needs, double packets) : sums_((map_columns + 1) * (map_rows + 1)) {
    for (std::uint32_t y = 0; y < map_rows; ++y) {
      double row = 0;
      for (std::uint32_t x = 0; x < map_columns; ++x) {
        row += needs[y * map_columns + x] * packets;
        sums_[(y + 1) * (map_columns + 1) + x + 1] = before(x + 1, y) + row;
      }
    }
  }

  void cut(glm::uvec2 corner, glm::uvec2 size, std::vector<Stratum>& strata) const {
    const glm::uvec2 end = corner + size;
    const double packets =
        before(end.x, end.y) - before(corner.x, end.y) - before(end.x, corner.y) + before(corner.x, corner.y);
    if (packets < 1.6 || size == glm::uvec2(1)) {
      const glm::vec2 scale(map_columns, map_rows);
      strata.push_back({glm::vec2(corner) / scale, glm::vec2(size) / scale, grid_of(packets)});
      return;
    }
    const int axis = size.x >= size.y ? 0 : 1;
    size[axis] /= 2;
    cut(corner, size, strata);
    corner[axis] += size[axis];
    cut(corner, size, strata);
  }

 private:
  [[nodiscard]] double before(std::uint32_t x, std::uint32_t y) const {
    return sums_[y * (map_columns + 1) + x];
  }

  std::vector<double> sums_;
};

}  // namespace

Allotment NoiseMap::first_allotment() const {
  static const std::vector<Stratum> even = NoiseMap(0).allot(0, 0, {}).strata;
  return {even, std::vector<std::uint32_t>(variances_.size() - map_cells, 1)};
}

// The fraction of the samples for each cell and each slice.
std::vector<float> NoiseMap::needs(std::span<const NoiseMap* const> neighbours) const {
  std::vector<float> summed(variances_.size());
  const auto add = [&summed](const NoiseMap& map, float weight) {
    const float total = sum_of(map.variances_);
    if (!(total > 1e-30F && total < 1e37F)) return;
    for (std::size_t i = 0; i < summed.size(); ++i) summed[i] += map.variances_[i] * (weight / total);
  };
  add(*this, 1);
  for (const NoiseMap* other : neighbours) add(*other, allotting.neighbour_weight);

  std::vector<float> needs(summed.size());
  for (std::uint32_t y = 0; y < map_rows; ++y) {
    const float* row = &summed[std::size_t{y} * map_columns];
    const float *above = y > 0 ? row - map_columns : row, *below = y + 1 < map_rows ? row + map_columns : row;
    std::array<float, map_columns + 2> wrapped{row[map_columns - 1]};
    std::copy_n(row, map_columns, &wrapped[1]);
    wrapped.back() = row[0];
    for (std::uint32_t x = 0; x < map_columns; ++x) {
      const float near = wrapped[x] + wrapped[x + 2] + above[x] + below[x];
      needs[y * map_columns + x] = std::sqrt((row[x] + near * allotting.border_weight) / map_cells);
    }
  }
  const float slices = std::reduce(summed.begin() + map_cells, summed.end());
  for (std::size_t i = map_cells; i < summed.size(); ++i) needs[i] = std::sqrt(summed[i] + slices / 16);

  const float total = sum_of(needs), even = total > 0 ? allotting.even_fraction : 1,
              scale = total > 0 ? (1 - even) / total : 0;
  for (std::size_t i = 0; i < map_cells; ++i) needs[i] = even / map_cells + needs[i] * scale;
  for (std::size_t i = map_cells; i < needs.size(); ++i) needs[i] = even / 64 + needs[i] * scale;
  return needs;
}

Allotment NoiseMap::allot(double samples, double most, std::span<const NoiseMap* const> neighbours) const {
  const std::vector<float> fractions = needs(neighbours);
  // Every stratum is rounded to whole packets, so the total is known only afterwards.
  for (double packets = std::max(std::min(samples, most) / packet_size, allotting.fewest_packets);;
       packets *= 0.95) {
    Allotment allotment;
    PacketBudget(fractions, packets).cut({0, 0}, {map_columns, map_rows}, allotment.strata);
    for (std::size_t i = map_cells; i < fractions.size(); ++i)
      allotment.slices.push_back(
          static_cast<std::uint32_t>(std::clamp(fractions[i] * packets + 0.5, 1.0, 1e7)));
    double total = std::reduce(allotment.slices.begin(), allotment.slices.end(), 0.0);
    for (const Stratum& stratum : allotment.strata) total += stratum.blocks.x * stratum.blocks.y;
    if (total * packet_size <= most || packets <= allotting.fewest_packets) return allotment;
  }
}

}  // namespace probekiln
