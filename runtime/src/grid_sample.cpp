// Leak-free interpolation: trilinear weights times what each probe sees, scaled to sum to 1.
#include "../conventions/sight.h"
#include "grid.h"
#include "narrow_irradiance.h"

namespace probekiln::runtime {
namespace {

// Far enough beyond the lattice to be behind any occluder, and near enough for sums to stay finite.
constexpr float farthest_cells = 1e4F;

struct Shares {
  std::array<std::uint32_t, 8 * sight::most_sights> probes;
  std::array<float, 8 * sight::most_sights> weights;
  std::size_t count = 0;
  float total = 0, coverage = 1;

  // One of no weight is written over by the next.
  void add(std::uint32_t probe, float weight) {
    probes[count] = probe;
    weights[count] = weight;
    count += weight > 0 ? 1 : 0;
    total += weight;
  }
};

class CellLookUp {
 public:
  CellLookUp(const GridView& grid, pk_vec3 position, pk_vec3 normal) : grid_(grid) {
    const pk_grid_info& info = grid.info;
    const auto local =
        components(to_local(info.volume.rotation, position - info.origin + normal * grid.normal_bias));
    const auto spacing = components(info.spacing);
    std::array<float, 3> f{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const std::uint32_t last = info.counts[axis] - 1;
      const float at = local[axis] / spacing[axis];
      low_[axis] =
          std::min(static_cast<std::uint32_t>(static_cast<std::int32_t>(clamp_number(at, 0, 2e9F))), last);
      steps_[axis] = low_[axis] < last ? 1 : 0;
      offset_[axis] = clamp_number(at - static_cast<float>(low_[axis]), -farthest_cells, farthest_cells);
      f[axis] = clamp_number(offset_[axis], 0, static_cast<float>(steps_[axis]));
      is_in_lattice_ &= f[axis] == offset_[axis] ? 1 : 0;
    }
    const Lanes flat = Lanes(1 - f[0], f[0], 1 - f[0], f[0]) * Lanes(1 - f[1], 1 - f[1], f[1], f[1]);
    (flat * Lanes(1 - f[2])).store(&trilinear_[0]);
    (flat * Lanes(f[2])).store(&trilinear_[4]);

    if (grid.brick_table) {
      for (std::uint32_t corner = 0; corner < 8; ++corner) probes_[corner] = probe_in(grid, cell_at(corner));
      return;
    }
    const std::uint32_t first = probe_in(grid, low_), row = steps_[1] * info.counts[0],
                        layer = steps_[2] * info.counts[0] * info.counts[1];
    for (std::uint32_t corner = 0; corner < 8; ++corner)
      probes_[corner] = first + (corner & steps_[0]) + (corner & 2 ? row : 0) + (corner & 4 ? layer : 0);
  }

  void share_out(Shares& shares) const {
    // Corners that see everything are taken without a branch, since which they are is hard to predict.
    std::array<std::uint32_t, 8> walled, starts;
    std::size_t walled_count = 0, open_count = 0;
    float absent = 0, total = 0;
    for (std::uint32_t corner = 0; corner < 8; ++corner) {
      const std::uint32_t probe = probes_[corner];
      if (probe == no_probe) {
        absent += trilinear_[corner];
        continue;
      }
      starts[corner] = element<std::uint32_t>(grid_.sight_starts, probe);
      const auto head = element<std::uint32_t>(grid_.sight_words, starts[corner]);
      const std::uint32_t is_clear =
          (head == 0 ? 1 : 0) | (head >> (8 + corner) & is_in_lattice_ & ~head >> 4);
      shares.probes[open_count] = probe;
      shares.weights[open_count] = trilinear_[corner];
      total += trilinear_[corner] * static_cast<float>(is_clear);
      open_count += is_clear;
      walled[walled_count] = corner;
      walled_count += 1 - is_clear;
    }
    shares.count = open_count;
    shares.total = total;
    for (std::size_t i = 0; i < walled_count; ++i) {
      sight::Cursor words(grid_.sight_words);
      words.skip(starts[walled[i]]);
      add_sights(walled[i], words, shares);
    }
    if (absent == 0 && shares.total > 1e-12F) return;

    Shares plain;
    for (std::uint32_t corner = 0; corner < 8; ++corner) {
      if (probes_[corner] != no_probe) plain.add(probes_[corner], trilinear_[corner]);
    }
    // No probe sees the inside of a solid. Plain interpolation keeps it from going black.
    if (!(shares.total > 1e-12F)) shares = plain;
    shares.coverage = plain.total > 1e-12F ? plain.total / (plain.total + absent) : 0;
  }

 private:
  [[nodiscard]] Cell cell_at(std::uint32_t corner) const {
    return {low_[0] + (corner & steps_[0]), low_[1] + (corner >> 1 & steps_[1]),
            low_[2] + (corner >> 2 & steps_[2])};
  }

  [[nodiscard]] std::uint32_t source_probe(Cell cell, std::uint32_t head) const {
    for (int axis = 0; axis < 3; ++axis) {
      cell[axis] += static_cast<std::uint32_t>(sight::source_step(head, axis));
      if (cell[axis] >= grid_.info.counts[axis]) return no_probe;
    }
    return probe_in(grid_, cell);
  }

  void add_sights(std::uint32_t corner, sight::Cursor words, Shares& shares) const {
    sight::each_sight(words, offset_[0] - static_cast<float>(corner & 1),
                      offset_[1] - static_cast<float>(corner >> 1 & 1),
                      offset_[2] - static_cast<float>(corner >> 2), [&](std::uint32_t head, float weight) {
                        const std::uint32_t source =
                            head & sight::is_borrowed ? source_probe(cell_at(corner), head) : probes_[corner];
                        if (source != no_probe) shares.add(source, trilinear_[corner] * weight);
                      });
  }

  const GridView& grid_;
  Cell low_, steps_;
  std::uint32_t is_in_lattice_ = 1;
  std::array<float, 3> offset_;
  std::array<float, 8> trilinear_;
  std::array<std::uint32_t, 8> probes_;
};

// The weighted mean of records. Each channel has two sets of lanes: coefficients 1 to 4, and 5 to 8.
struct LaneLight {
  Lanes mean;
  std::array<Lanes, 6> rest;
};

template <typename Record>
LaneLight mix_records(const std::uint8_t* records, const Shares& shares) {
  LaneLight sum;
  for (std::size_t i = 0; i < shares.count; ++i) {
    const auto stored = element<Record>(records, shares.probes[i]);
    const record::Head head = stored.head();
    const float first = record::band_range(head.flags, 1), second = record::band_range(head.flags, 2);
    const Lanes mean = Lanes(head.mean[0], head.mean[1], head.mean[2], 0) * Lanes(shares.weights[i]),
                low(first, first, first, second), high(second);
    sum.mean += mean;
    const std::array<Lanes, 3> means = {mean.spread<0>(), mean.spread<1>(), mean.spread<2>()};
    for (std::size_t c = 0; c < 3; ++c) {
      const auto [first_four, last_four] = Lanes::widen(stored.ratios[c]);
      sum.rest[2 * c] += first_four * low * means[c];
      sum.rest[2 * c + 1] += last_four * high * means[c];
    }
  }
  const float scale = shares.coverage > 0 ? 1 / shares.total : 0;
  sum.mean = sum.mean * Lanes(scale);
  for (Lanes& lanes : sum.rest) lanes = lanes * Lanes(scale * (1 / Record::full_ratio));
  return sum;
}

LaneLight mix_records(const GridView& grid, const Shares& shares) {
  return with_record_type(grid, [&](auto type) { return mix_records<decltype(type)>(grid.records, shares); });
}

}  // namespace

float sample_sh9(const GridView& grid, pk_vec3 position, pk_vec3 normal, pk_sh9& light) {
  Shares shares;
  CellLookUp(grid, position, normal).share_out(shares);
  const LaneLight lanes = mix_records(grid, shares);
  record::Light plain;
  std::array<float, 4> mean{};
  lanes.mean.store(mean.data());
  plain.mean = {mean[0], mean[1], mean[2]};
  for (std::size_t i = 0; i < 6; ++i) lanes.rest[i].store(&plain.rest[i / 2][i % 2 * 4]);
  light = to_sh9(plain);
  return shares.coverage;
}

float sample_irradiance(const GridView& grid, pk_vec3 position, pk_vec3 normal, const Lobe& lobe,
                        std::array<float, 3>& irradiance) {
  Shares shares;
  CellLookUp(grid, position, normal).share_out(shares);
#ifdef PK_SSE2
  if (grid.record_bytes == sizeof(record::Narrow) && shares.coverage > 0) {
    irradiance = narrow_irradiance(grid.records, shares.probes.data(), shares.weights.data(), shares.count,
                                   1 / shares.total, lobe);
    return shares.coverage;
  }
#endif
  const LaneLight lanes = mix_records(grid, shares);
  const Lanes low(lobe[1], lobe[2], lobe[3], lobe[4]), high(lobe[5], lobe[6], lobe[7], lobe[8]);
  std::array<float, 4> mean{}, terms{};
  lanes.mean.store(mean.data());
  for (std::size_t c = 0; c < 3; ++c) {
    (lanes.rest[2 * c] * low + lanes.rest[2 * c + 1] * high).store(terms.data());
    irradiance[c] = mean[c] * lobe[0] + (terms[0] + terms[1]) + (terms[2] + terms[3]);
  }
  return shares.coverage;
}

}  // namespace probekiln::runtime
