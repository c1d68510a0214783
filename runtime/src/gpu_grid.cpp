// Three parts: a table of bricks, each brick's cells, and a block for each probe.
#include "gpu_grid.h"

#include "../conventions/texel_formats.h"
#include "../conventions/visibility.h"

namespace probekiln::runtime {
namespace {

using Pair = std::array<std::uint32_t, 8>;

// Of a corner's word. Its lowest bits count its probe's occluders, up to the last that reaches the cell.
constexpr std::uint32_t unlit_corner = 8, block_shift = 4;
constexpr std::uint32_t cells_in_brick = 64;

// Planes are scaled by this, which makes their normals exact as halves.
constexpr float plane_scale = visibility::normal_unit / 2048;

PK_NOT_INLINE std::uint32_t two_halves(float low, float high) {
  const auto half = [](float value) { return texels::to_half(std::abs(value)) | (value < 0 ? 0x8000U : 0); };
  return half(low) | half(high) << 16;
}

Cell brick_counts_of(const GridView& grid) {
  const auto* counts = grid.info.counts;
  return {(counts[0] + 3) / 4, (counts[1] + 3) / 4, (counts[2] + 3) / 4};
}

PK_COLD Cell cell_of(std::size_t number, const Cell& counts) {
  return {static_cast<std::uint32_t>(number % counts[0]),
          static_cast<std::uint32_t>(number / counts[0] % counts[1]),
          static_cast<std::uint32_t>(number / counts[0] / counts[1])};
}

Cell cell_in_brick(const Cell& brick, std::uint32_t number) {
  return {4 * brick[0] + number % 4, 4 * brick[1] + number / 4 % 4, 4 * brick[2] + number / 16};
}

PK_NOT_INLINE std::uint32_t probe_at(const GridView& grid, const Cell& cell) {
  const auto* counts = grid.info.counts;
  return cell[0] < counts[0] && cell[1] < counts[1] && cell[2] < counts[2] ? probe_in(grid, cell) : no_probe;
}

// Calls visit(probe, its cell).
template <typename Visit>
void each_probe(const GridView& grid, Visit visit) {
  const Cell counts = brick_counts_of(grid);
  for (std::size_t brick = 0; brick < std::size_t{counts[0]} * counts[1] * counts[2]; ++brick) {
    if (grid.brick_table && element<std::uint32_t>(grid.brick_table, brick) == record::no_brick) continue;
    const Cell place = cell_of(brick, counts);
    for (std::uint32_t i = 0; i < cells_in_brick; ++i) {
      const Cell cell = cell_in_brick(place, i);
      if (const std::uint32_t probe = probe_at(grid, cell); probe != no_probe) visit(probe, cell);
    }
  }
}

PK_COLD std::uint32_t pairs_in_block(const GridView& grid, std::uint32_t probe) {
  visibility::Cursor words = words_of(grid, probe);
  std::uint32_t pairs = 1;
  for (std::uint32_t head = visibility::has_next; head & visibility::has_next;) {
    head = words.next();
    pairs += 1 + (head & visibility::count_bits);
    for (std::uint32_t i = 0; i < (head & visibility::count_bits); ++i)
      words.skip(2 + visibility::edge_count(words.peek(1)));
  }
  return pairs;
}

// Whether any point that is looked up in a cell can be behind the plane. The outermost cells take the points
// beyond them too.
bool reaches(const visibility::StoredOccluder& occluder, const GridView& grid, const Cell& cell,
             std::uint32_t corner) {
  const std::array<float, 3> normal = {occluder.along(1, 0, 0), occluder.along(0, 1, 0),
                                       occluder.along(0, 0, 1)};
  float deepest = occluder.depth(0, 0, 0) + occluder.folds() + 1e-3F, slope = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (normal[axis] > 0 ? cell[axis] + 1 >= grid.info.counts[axis] : normal[axis] < 0 && cell[axis] == 0)
      return true;
    deepest += std::max(corner >> axis & 1 ? -normal[axis] : normal[axis], 0.0F);
    slope += normal[axis] * normal[axis];
  }
  return deepest +
             occluder.pull_backs() * visibility::pull_back * visibility::normal_bias * std::sqrt(slope) >
         0;
}

// Steps over it.
Pair occluder_pair(visibility::Cursor& words) {
  const std::uint32_t edges = visibility::edge_count(words.peek(1)), is_hole = words.peek(1) >> 29 & 1;
  Pair pair{};
  for (std::uint32_t i = 0; edges > 0 && i < visibility::most_edges; ++i)
    pair[4 + i] = words.peek(2 + i % edges) ^ 0x80808080;
  const visibility::StoredOccluder occluder(words);
  pair[0] = two_halves(occluder.along(plane_scale, 0, 0), occluder.along(0, plane_scale, 0));
  pair[1] = two_halves(occluder.along(0, 0, plane_scale), -visibility::pull_back * occluder.pull_backs());
  pair[2] = same_bits<std::uint32_t>(occluder.depth(0, 0, 0) * plane_scale);
  pair[3] = two_halves(occluder.folds(), occluder.ramp()) | is_hole << 15 | (edges > 0 ? 1U << 31 : 0);
  return pair;
}

// Halves, over a power of two that follows them.
std::array<Pair, 2> light_pairs(const GridView& grid, std::uint32_t probe) {
  record::Light light;
  with_record_type(grid, [&](auto type) {
    record::add_light(element<decltype(type)>(grid.records, probe), {1, 1, 1}, light);
  });
  const std::uint32_t unit = std::max(
      same_bits<std::uint32_t>(std::max({light.mean[0], light.mean[1], light.mean[2]}) / 4096) & 0x7f800000,
      1U << 23);
  const float scale = 1 / same_bits<float>(unit);
  std::array<std::uint32_t, 16> words{};
  for (std::size_t i = 0; i < 12; ++i)
    words[i] = two_halves(light.rest[i / 4][i % 4 * 2] * scale, light.rest[i / 4][i % 4 * 2 + 1] * scale);
  words[12] = two_halves(light.mean[0] * scale, light.mean[1] * scale);
  words[13] = two_halves(light.mean[2] * scale, 0) | unit | (words_of(grid, probe).peek(0) & 15) << 16;
  if (grid.sun.shares) words[14] = element<std::uint32_t>(grid.sun.shares, probe);
  words[15] =
      grid.shadowmask ? element<std::uint32_t>(grid.shadowmask, probe) : record::all_exposed * 0x01010101U;
  return same_bits<std::array<Pair, 2>>(words);
}

}  // namespace

PK_NOT_INLINE void Window::copy(std::uint64_t place, const void* bytes, std::size_t count) const {
  const std::uint64_t from = std::max(place, start), to = std::min(place + count, start + size);
  if (from >= to) return;
  std::memcpy(destination + (from - start), static_cast<const std::uint8_t*>(bytes) + (from - place),
              static_cast<std::size_t>(to - from));
}

PK_COLD bool GpuGrid::lay_out(const pk_allocator& allocator, const GridView& grid) {
  if (blocks_.size() > 0) return true;
  const Cell counts = brick_counts_of(grid);
  Array<std::uint32_t> blocks;
  if (!bricks_.reset(allocator, std::size_t{counts[0]} * counts[1] * counts[2]) ||
      !blocks.reset(allocator, std::size_t{grid.info.probe_count} + 1))
    return false;
  std::fill(bricks_.begin(), bricks_.end(), 0);
  each_probe(grid, [&](std::uint32_t, const Cell& cell) {
    for (std::uint32_t corner = 0; corner < 8; ++corner) {
      const auto brick = [&](std::size_t axis) {
        return (cell[axis] - std::min(corner >> axis & 1, cell[axis])) / 4;
      };
      bricks_[brick(0) + counts[0] * (brick(1) + counts[1] * brick(2))] = 1;
    }
  });
  std::uint64_t next = (bricks_.size() + 7) / 8;
  for (std::uint32_t& brick : bricks_) {
    if (brick != 0) brick = static_cast<std::uint32_t>(std::exchange(next, next + cells_in_brick));
  }
  for (std::uint32_t probe = 0; probe < blocks.size(); ++probe) {
    blocks[probe] = static_cast<std::uint32_t>(next);
    if (probe < grid.info.probe_count) next += pairs_in_block(grid, probe);
  }
  if (next >> (32 - block_shift) != 0) return false;
  blocks_ = std::move(blocks);
  return true;
}

PK_COLD std::uint32_t GpuGrid::corner_word(const GridView& grid, const Cell& cell,
                                           std::uint32_t corner) const {
  const std::uint32_t probe =
      probe_at(grid, {cell[0] + (corner & 1), cell[1] + (corner >> 1 & 1), cell[2] + corner / 4});
  if (probe == no_probe) return unlit_corner;
  visibility::Cursor words = words_of(grid, probe);
  const std::uint32_t head = words.next();
  std::uint32_t count = 0;
  for (std::uint32_t i = 0; i < (head & visibility::count_bits); ++i) {
    if (reaches(visibility::StoredOccluder(words), grid, cell, corner)) count = i + 1;
  }
  return blocks_[probe] << block_shift | (head & visibility::is_blind ? unlit_corner : count);
}

PK_COLD void GpuGrid::copy_cells(const GridView& grid, std::uint64_t place, const Window& window) const {
  window.copy(place, bricks_.begin(), 4 * bricks_.size());
  for (std::size_t brick = 0; brick < bricks_.size(); ++brick) {
    const std::uint64_t start = place + std::uint64_t{bricks_[brick]} * pair_bytes;
    if (bricks_[brick] == 0 || !window.meets(start, cells_in_brick * pair_bytes)) continue;
    std::array<Pair, cells_in_brick> cells{};
    const Cell first = cell_of(brick, brick_counts_of(grid));
    for (std::uint32_t i = 0; i < 8 * cells_in_brick; ++i)
      cells[i / 8][i % 8] = corner_word(grid, cell_in_brick(first, i / 8), i % 8);
    window.copy(start, cells.data(), sizeof cells);
  }
}

PK_COLD void GpuGrid::copy(const GridView& grid, std::uint64_t place, const Window& window) const {
  if (window.meets(place, place_of(0))) copy_cells(grid, place, window);
  const std::uint64_t first_pair = (std::max(window.start, place) - place) / pair_bytes;
  const std::uint32_t* after = std::upper_bound(blocks_.begin() + 1, blocks_.end(), first_pair);
  for (auto probe = static_cast<std::uint32_t>(after - blocks_.begin() - 1);
       probe < grid.info.probe_count && place + place_of(probe) < window.start + window.size; ++probe) {
    std::array<Pair, 1 + visibility::most_sets*(1 + visibility::most_occluders)> block;
    Pair* next = std::copy_n(light_pairs(grid, probe).begin(), 2, block.data());
    visibility::Cursor words = words_of(grid, probe);
    for (std::uint32_t head = visibility::has_next, sets = 0; head & visibility::has_next; ++sets) {
      head = words.next();
      if (sets > 0) *next++ = {head};
      for (std::uint32_t left = head & visibility::count_bits; left > 0; --left)
        *next++ = occluder_pair(words);
    }
    window.copy(place + place_of(probe), block.data(),
                static_cast<std::size_t>(next - block.data()) * pair_bytes);
  }
}

}  // namespace probekiln::runtime
