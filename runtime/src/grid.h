// One loaded irradiance grid.
#pragma once

#include "../conventions/file_layout.h"
#include "../conventions/visibility.h"
#include "harmonics.h"
#include "sections.h"
#include "sun.h"

namespace probekiln::runtime {

// What sampling reads. A set keeps copies that are moved into the world, and may point to other records.
struct GridView {
  pk_grid_info info{};
  std::uint32_t record_bytes = 0;
  const std::uint8_t* records = nullptr;
  const std::uint8_t* visibility_starts = nullptr;    // For each probe, the number of its first word.
  const std::uint8_t* visibility_words = nullptr;     // They follow the starts.
  const std::uint8_t* brick_table = nullptr;          // Null if every cell has a probe.
  const std::uint8_t* bricks = nullptr;               // They follow the table.
  std::size_t visibility_bytes = 0, brick_bytes = 0;  // Of each pair.
  std::array<std::uint32_t, 3> brick_counts{};
  float normal_bias = 0;  // In the level's units.
  GridSun sun;
  const std::uint8_t* shadowmask = nullptr;  // Four exposures for each probe. Only a set has them.

  [[nodiscard]] std::size_t light_bytes() const { return std::size_t{info.probe_count} * record_bytes; }
  [[nodiscard]] std::size_t sun_bytes() const {
    return sun.shares ? info.probe_count * sizeof(record::SunShare) : 0;
  }
};

struct Layer {
  const char* group;
  const std::uint8_t* records;
};

}  // namespace probekiln::runtime

// The pointers are into `file`.
struct pk_grid : probekiln::runtime::GridView {
  pk_allocator allocator{};
  probekiln::runtime::Buffer file;
  std::array<probekiln::runtime::Layer, probekiln::layout::most_groups> layers{};
  std::uint32_t layer_count = 0;
};

namespace probekiln::runtime {

// Fills in the rest of a grid from its `file`.
pk_result parse_grid(pk_grid& grid, Checksum sum);

using Cell = std::array<std::uint32_t, 3>;
constexpr std::uint32_t no_probe = 0xffffffff;

inline pk_vec3 cell_position(const pk_grid_info& info, const Cell& cell) {
  return info.origin + rotate(info.volume.rotation, {info.spacing.x * static_cast<float>(cell[0]),
                                                     info.spacing.y * static_cast<float>(cell[1]),
                                                     info.spacing.z * static_cast<float>(cell[2])});
}

// The cell must be in the lattice.
inline std::uint32_t probe_in(const GridView& grid, const Cell& cell) {
  const auto [i, j, k] = cell;
  if (!grid.brick_table) return i + grid.info.counts[0] * (j + grid.info.counts[1] * k);
  constexpr std::uint32_t side = record::brick_side;
  const auto brick = element<std::uint32_t>(
      grid.brick_table, i / side + grid.brick_counts[0] * (j / side + grid.brick_counts[1] * (k / side)));
  if (brick == record::no_brick) return no_probe;
  const std::uint8_t* bytes = grid.bricks + brick * sizeof(record::Brick);
  const std::uint8_t step =
      bytes[offsetof(record::Brick, steps) + i % side + side * (j % side + side * (k % side))];
  return step == record::no_cell ? no_probe : element<std::uint32_t>(bytes, 0) + step;
}

inline visibility::Cursor words_of(const GridView& grid, std::uint32_t probe) {
  return visibility::Cursor(grid.visibility_words +
                            4 * std::size_t{element<std::uint32_t>(grid.visibility_starts, probe)});
}

// Calls visit(an empty record of the grid's type).
template <typename Visit>
auto with_record_type(const GridView& grid, Visit visit) {
  return grid.record_bytes == sizeof(record::Narrow) ? visit(record::Narrow{}) : visit(record::Wide{});
}

// These interpolate the probes that see a point, and return the grid's coverage there: below 1 beside the
// cells that a sparse grid leaves out. Beyond the lattice, weights are those at its nearest point. `normal`
// is of unit length on a surface, and zero in the air. `facing` is the normal in the records' axes.
float sample_sh9(const GridView& grid, pk_vec3 position, pk_vec3 normal, pk_sh9& light);
float sample_irradiance(const GridView& grid, const pk_vec3& position, const pk_vec3& normal,
                        const pk_vec3& facing, std::array<float, 3>& irradiance);
float sample_shadowmask(const GridView& grid, pk_vec3 position, pk_vec3 normal, float* channels);

}  // namespace probekiln::runtime
