// One loaded irradiance grid.
#pragma once

#include "../conventions/probe_record.h"
#include "memory.h"

// The pointers are into `file`.
struct pk_grid {
  pk_allocator allocator{};
  probekiln::runtime::Buffer file;
  pk_grid_info info{};
  std::uint32_t record_bytes = 0;
  const std::uint8_t* records = nullptr;
  const std::uint8_t* sight_starts = nullptr;  // For each probe, the number of its first word.
  const std::uint8_t* sight_words = nullptr;
  const std::uint8_t* brick_table = nullptr;  // Null if every cell has a probe.
  const std::uint8_t* bricks = nullptr;
  std::array<std::uint32_t, 3> brick_counts{};
  float normal_bias = 0;  // In the level's units.
};

namespace probekiln::runtime {

// Fills in the rest of a grid from its `file`.
pk_result parse_grid(pk_grid& grid);

template <typename T>
T element(const std::uint8_t* array, std::size_t index) {
  T value;
  std::memcpy(&value, array + index * sizeof value, sizeof value);
  return value;
}

using Cell = std::array<std::uint32_t, 3>;
constexpr std::uint32_t no_probe = 0xffffffff;

// The cell must be in the lattice.
inline std::uint32_t probe_in(const pk_grid& grid, const Cell& cell) {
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

inline record::Head probe_head(const pk_grid& grid, std::uint32_t probe) {
  return grid.record_bytes == sizeof(record::Narrow) ? element<record::Narrow>(grid.records, probe).head()
                                                     : element<record::Wide>(grid.records, probe).head();
}

inline void add_probe_light(const pk_grid& grid, std::uint32_t probe, float weight, record::Sum& sum) {
  if (grid.record_bytes == sizeof(record::Narrow)) {
    record::add_light(element<record::Narrow>(grid.records, probe), weight, sum);
  } else {
    record::add_light(element<record::Wide>(grid.records, probe), weight, sum);
  }
}

inline pk_sh9 to_sh9(const record::Sum& sum) {
  return element<pk_sh9>(reinterpret_cast<const std::uint8_t*>(sum.data()), 0);
}

struct GridLight {
  pk_sh9 sh;
  float coverage;  // Below 1 beside the cells that a sparse grid leaves out.
};

// Interpolates the probes that see a point. Beyond the lattice, weights are those at its nearest point.
// `normal` is of unit length on a surface, and zero in the air.
GridLight sample_grid(const pk_grid& grid, pk_vec3 position, pk_vec3 normal);

}  // namespace probekiln::runtime
