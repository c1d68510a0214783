// Leak-free interpolation: trilinear weights times what each probe sees, scaled to sum to 1.
#include "../conventions/sight.h"
#include "grid.h"
#include "vectors.h"

namespace probekiln::runtime {
namespace {

// Far enough beyond the lattice to be behind any occluder, and near enough for sums to stay finite.
constexpr float farthest_cells = 1e4F;

struct Share {
  std::uint32_t probe;
  float weight;
};

std::uint32_t source_probe(const pk_grid& grid, Cell cell, std::uint32_t head) {
  for (int axis = 0; axis < 3; ++axis) {
    cell[axis] += static_cast<std::uint32_t>(sight::source_step(head, axis));
    if (cell[axis] >= grid.info.counts[axis]) return no_probe;
  }
  return probe_in(grid, cell);
}

}  // namespace

GridLight sample_grid(const pk_grid& grid, pk_vec3 position, pk_vec3 normal) {
  const pk_grid_info& info = grid.info;
  const auto local =
      components(unrotate(info.volume.rotation, position - info.origin + normal * grid.normal_bias));
  const auto spacing = components(info.spacing);
  Cell low{};
  std::array<float, 3> offset{}, fraction{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::uint32_t last = info.counts[axis] - 1;
    const float at = local[axis] / spacing[axis];
    low[axis] = static_cast<std::uint32_t>(std::min<double>(clamp_number(at, 0, 4e9F), last));
    offset[axis] = clamp_number(at - static_cast<float>(low[axis]), -farthest_cells, farthest_cells);
    fraction[axis] = low[axis] < last ? clamp_number(offset[axis], 0, 1) : 0;
  }

  std::array<Share, 8> corners;
  std::array<Share, 8 * sight::most_sights> seen;
  std::size_t corner_count = 0, seen_count = 0;
  float present = 0, absent = 0, total = 0;
  for (std::uint32_t corner = 0; corner < 8; ++corner) {
    const Cell step = {corner & 1, corner >> 1 & 1, corner >> 2};
    float trilinear = 1;
    for (std::size_t axis = 0; axis < 3; ++axis)
      trilinear *= step[axis] ? fraction[axis] : 1 - fraction[axis];
    if (trilinear == 0) continue;
    const Cell cell = {low[0] + step[0], low[1] + step[1], low[2] + step[2]};
    const std::uint32_t probe = probe_in(grid, cell);
    (probe == no_probe ? absent : present) += trilinear;
    if (probe == no_probe) continue;
    corners[corner_count++] = {probe, trilinear};
    sight::Cursor words(grid.sight_words);
    words.skip(element<std::uint32_t>(grid.sight_starts, probe));
    sight::each_sight(words, offset[0] - static_cast<float>(step[0]), offset[1] - static_cast<float>(step[1]),
                      offset[2] - static_cast<float>(step[2]), [&](std::uint32_t head, float weight) {
                        const std::uint32_t source = head >> 8 ? source_probe(grid, cell, head) : probe;
                        if (source == no_probe) return;
                        seen[seen_count++] = {source, trilinear * weight};
                        total += trilinear * weight;
                      });
  }

  // No probe sees the inside of a solid. Plain interpolation keeps it from going black.
  const bool is_seen = total > 1e-12F;
  const Share* shares = is_seen ? seen.data() : corners.data();
  record::Sum sum{};
  for (std::size_t i = 0; i < (is_seen ? seen_count : corner_count); ++i)
    add_probe_light(grid, shares[i].probe, shares[i].weight / (is_seen ? total : present), sum);
  return {to_sh9(sum), present / (present + absent)};
}

}  // namespace probekiln::runtime
