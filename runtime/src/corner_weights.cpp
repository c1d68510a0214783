// Leak-free weights: the trilinear ones, times what each probe sees.
#include "corner_weights.h"

namespace probekiln::runtime {
namespace {

// Far enough beyond the lattice to be behind any occluder, and near enough for sums to stay finite.
constexpr float farthest_cells = 1e4F;

constexpr float no_weight = 1e-12F;

// The cell around a point, or the nearest one.
struct CellAround {
  Cell low, steps;
  Lanes offset, bias;  // In cells. The point's offset includes its bias.
  std::array<float, 8> trilinear;
  std::uint32_t is_in_lattice;

  CellAround(const pk_grid_info& info, pk_vec3 point, pk_vec3 step) {
    const auto last = [&](std::size_t axis) {
      return static_cast<float>(static_cast<std::int32_t>(std::min(info.counts[axis] - 1, 1U << 30)));
    };
    const pk_vec3 local = to_local(info.volume.rotation, point),
                  turned = to_local(info.volume.rotation, step);
    const Lanes spacing(info.spacing.x, info.spacing.y, info.spacing.z, 1);
    bias = Lanes(turned.x, turned.y, turned.z, 0) / spacing;
    const Lanes at = Lanes(local.x, local.y, local.z, 0) / spacing + bias,
                inside = at.at_least({}).at_most({last(0), last(1), last(2), 0}),
                f = inside - inside.truncated();
    is_in_lattice = at == inside ? 1 : 0;
    offset = (at - inside.truncated()).at_least(Lanes(-farthest_cells)).at_most(Lanes(farthest_cells));
    std::array<std::int32_t, 4> whole;
    inside.store(whole.data());
    for (std::size_t axis = 0; axis < 3; ++axis) {
      low[axis] = std::min(static_cast<std::uint32_t>(whole[axis]), info.counts[axis] - 1);
      steps[axis] = low[axis] + 1 < info.counts[axis] ? 1 : 0;
    }
    const Lanes flat = (f.spread<0>() * Lanes(-1, 1, -1, 1) + Lanes(1, 0, 1, 0)) *
                       (f.spread<1>() * Lanes(-1, -1, 1, 1) + Lanes(1, 1, 0, 0));
    (flat * (Lanes(1.0F) - f.spread<2>())).store(&trilinear[0]);
    (flat * f.spread<2>()).store(&trilinear[4]);
  }

  [[nodiscard]] Cell corner_at(std::uint32_t corner) const {
    return {low[0] + (corner & steps[0]), low[1] + (corner >> 1 & steps[1]),
            low[2] + (corner >> 2 & steps[2])};
  }
};

float sum_of_eight(const float* w) {
  return ((w[0] + w[1]) + (w[2] + w[3])) + ((w[4] + w[5]) + (w[6] + w[7]));
}

// A corner that a sparse grid leaves out becomes probe 0, with no weight. Returns the weight that those had.
float find_corners(const GridView& grid, CellAround& cell, CornerWeights& blend) {
  if (!grid.brick_table) {
    const std::uint32_t first = probe_in(grid, cell.low), row = cell.steps[1] * grid.info.counts[0],
                        layer = cell.steps[2] * grid.info.counts[0] * grid.info.counts[1];
    for (std::uint32_t corner = 0; corner < 8; ++corner)
      blend.probes[corner] =
          first + (corner & cell.steps[0]) + (corner & 2 ? row : 0) + (corner & 4 ? layer : 0);
    return 0;
  }
  float absent = 0;
  for (std::uint32_t corner = 0; corner < 8; ++corner) {
    const std::uint32_t probe = probe_in(grid, cell.corner_at(corner));
    blend.probes[corner] = probe == no_probe ? 0 : probe;
    if (probe == no_probe) absent += std::exchange(cell.trilinear[corner], 0.0F);
  }
  const float present = sum_of_eight(cell.trilinear.data());
  blend.coverage = present > no_weight ? 1 : 0;
  return absent;
}

// Returns the bits that any corner's first word has.
std::uint32_t weigh_own_sets(const GridView& grid, const CellAround& cell, CornerWeights& blend) {
  std::array<std::uint32_t, 8> starts, heads;
  std::uint32_t any = 0;
  for (std::uint32_t corner = 0; corner < 8; ++corner) {
    starts[corner] = element<std::uint32_t>(grid.visibility_starts, blend.probes[corner]);
    any |= heads[corner] = element<std::uint32_t>(grid.visibility_words, starts[corner]);
#ifdef PK_SSE2
    const std::uint8_t* record = grid.records + std::size_t{blend.probes[corner]} * grid.record_bytes;
    _mm_prefetch(reinterpret_cast<const char*>(record), _MM_HINT_T0);
#endif
  }
  std::copy_n(cell.trilinear.begin(), 8, blend.weights.begin());
  if (!(any & (visibility::count_bits | visibility::is_blind))) return any;

  Shadowing shadowing(grid, cell.offset, cell.bias);
  for (std::uint32_t corner = 0; corner < 8; ++corner) {
    // Masks, since branches here would be hard to predict.
    const std::uint32_t head = heads[corner], unless_blind = (head / visibility::is_blind & 1) - 1,
                        unless_clear = (head >> (8 + corner) & cell.is_in_lattice) - 1;
    blend.weights[corner] = same_bits<float>(same_bits<std::uint32_t>(cell.trilinear[corner]) & unless_blind);
    shadowing.add(starts[corner] + 1, head & visibility::count_bits & unless_clear, corner);
  }
  shadowing.apply(blend.weights);
  return any;
}

std::uint32_t source_of(const GridView& grid, Cell cell, std::uint32_t head) {
  for (int axis = 0; axis < 3; ++axis) {
    cell[axis] += static_cast<std::uint32_t>(visibility::source_step(head, axis));
    if (cell[axis] >= grid.info.counts[axis]) return no_probe;
  }
  return probe_in(grid, cell);
}

PK_NOT_INLINE void add_fallbacks(const GridView& grid, const CellAround& cell, CornerWeights& blend) {
  const float scale = visibility::fallback_weight * visibility::need_for_fallback(blend.total);
  Shadowing shadowing(grid, cell.offset, cell.bias);
  Shadowing::Weights weights;
  std::array<std::uint32_t, Shadowing::spare_slot> heads, slots;
  std::size_t count = 0;
  for (std::uint32_t corner = 0; corner < 8; ++corner) {
    auto word = element<std::uint32_t>(grid.visibility_starts, blend.probes[corner]);
    auto head = element<std::uint32_t>(grid.visibility_words, word);
    for (std::uint32_t slot = corner + 8; head & visibility::has_next; slot += 8) {
      ++word;
      for (std::uint32_t i = 0; i < (head & visibility::count_bits); ++i)
        word += 2 + visibility::edge_count(element<std::uint32_t>(grid.visibility_words, word + 1));
      heads[slot] = head = element<std::uint32_t>(grid.visibility_words, word);
      weights[slot] = cell.trilinear[corner] * scale;
      slots[count++] = slot;
      shadowing.add(word + 1, head & visibility::count_bits, slot);
    }
  }
  shadowing.apply(weights);
  const auto add = [&blend](std::uint32_t probe, float weight) {
    blend.probes[blend.count] = probe;
    blend.weights[blend.count++] = weight;
    blend.total += weight;
  };
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint32_t slot = slots[i];
    const std::uint32_t source =
        weights[slot] > 0 ? source_of(grid, cell.corner_at(slot % 8), heads[slot]) : no_probe;
    if (source != no_probe) add(source, weights[slot]);
  }
  while (blend.count % 4 != 0) add(0, 0);
}

}  // namespace

CornerWeights::CornerWeights(const GridView& grid, const pk_vec3& position, const pk_vec3& normal) {
  CellAround cell(grid.info, position - grid.info.origin, normal * grid.normal_bias);
  std::array<float, 4> lanes;
  cell.offset.store(lanes.data());
  offset = {lanes[0], lanes[1], lanes[2]};
  const float absent = find_corners(grid, cell, *this);
  if (coverage == 0) {
    count = 0;
    return;
  }
  const std::uint32_t heads = weigh_own_sets(grid, cell, *this);
  total = sum_of_eight(weights.data());
  const float own = total;
  if (total < visibility::enough_weight && (heads & visibility::has_next)) add_fallbacks(grid, cell, *this);
  // The missing corners stand for the grids below, and nothing hides those.
  const float seen = own + (total - own) / visibility::fallback_weight;
  if (absent > 0) coverage = total > no_weight ? seen / (seen + absent) : 0;
  if (total > no_weight || coverage == 0) return;

  // No probe sees the inside of a solid. Plain interpolation keeps it from going black.
  std::copy_n(cell.trilinear.begin(), 8, weights.begin());
  count = 8;
  total = sum_of_eight(weights.data());
}

}  // namespace probekiln::runtime
