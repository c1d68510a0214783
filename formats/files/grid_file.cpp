// Quantises a grid's probes, shares their sights, and sorts a sparse grid into bricks.
#include "formats/files/grid_file.h"

#include <bit>
#include <map>
#include <numeric>

#include "formats/files/writer.h"
#include "runtime/conventions/probe_record.h"

namespace probekiln {
namespace {

// As for noise, one probe may be this many times worse than the grid.
constexpr double worst_ratio = 4;

float ratio_of(const RadianceSh& sh, const record::Head& head, int i) {
  return head.mean[i % 3] > 0 ? sh.coefficients[1 + i / 3][i % 3] / head.mean[i % 3] : 0;
}

int band_of(int ratio) {
  return ratio < record::band1_ratios ? 1 : 2;
}

record::Head head_of(const RadianceSh& sh, bool valid) {
  const glm::vec3 mean = glm::clamp(sh.coefficients[0], 0.0F, 0.99F * layout::max_magnitude);
  record::Head head{{mean.r, mean.g, mean.b}, valid ? record::is_valid : 0};
  std::array<float, 2> largest{};
  for (int i = 0; i < record::ratio_count; ++i)
    largest[band_of(i) - 1] = std::max(largest[band_of(i) - 1], std::abs(ratio_of(sh, head, i)));
  for (int band = 0; band < 2; ++band)
    head.flags |= static_cast<std::uint32_t>(std::min(largest[band] / record::range_step, 15.0F)) << 4 * band;
  return head;
}

void set_head(record::Wide& stored, const record::Head& head) {
  stored.plain = head;
}

void set_head(record::Narrow& stored, const record::Head& head) {
  constexpr int bits = record::Narrow::mean_bits, dropped = record::Narrow::dropped_bits;
  stored.bits = std::uint64_t{head.flags} << 3 * bits;
  for (int c = 0; c < 3; ++c) {
    const std::uint64_t word = std::bit_cast<std::uint32_t>(std::abs(head.mean[c]));
    stored.bits |= (word + (1 << (dropped - 1))) >> dropped << bits * c;
  }
}

template <typename Record>
Record quantise(const RadianceSh& sh, bool valid) {
  Record stored{};
  set_head(stored, head_of(sh, valid));
  const record::Head head = stored.head();
  for (int i = 0; i < record::ratio_count; ++i) {
    const float share = ratio_of(sh, head, i) / record::band_range(head.flags, band_of(i));
    stored.ratios[i] = static_cast<typename decltype(stored.ratios)::value_type>(
        std::lround(std::clamp(share, -1.0F, 1.0F) * Record::full_ratio));
  }
  return stored;
}

bool fits_narrow_records(const BakedGrid& grid) {
  const double allowed = std::pow(grid.storage_error, 2);
  double excess = 0;
  for (const RadianceSh& sh : grid.probes) {
    const double light = sh.irradiance_norm_squared();
    if (light == 0) continue;
    record::Sum sum{};
    record::add_light(quantise<record::Narrow>(sh, true), 1, sum);
    RadianceSh difference = sh;
    for (int i = 0; i < std::ssize(sum); ++i) difference.coefficients[i / 3][i % 3] -= sum[i];
    // Noise can give a nearly black probe ratios that neither record holds.
    excess +=
        std::min(difference.irradiance_norm_squared() / light, allowed * worst_ratio * worst_ratio) - allowed;
  }
  return allowed > 0 && excess <= 0;
}

using Order = std::vector<std::uint32_t>;

template <typename Record>
Writer light_section(const BakedGrid& grid, const Order& order) {
  Writer section;
  section.u32(order.size()).u32(sizeof(Record));
  for (const std::uint32_t i : order) section.plain(quantise<Record>(grid.probes[i], grid.valid[i] != 0));
  return section;
}

// Probes along one wall see alike, and share their words.
Writer sight_section(const BakedGrid& grid, const Order& order) {
  Writer starts, words;
  std::map<Sights, std::size_t> known;
  for (const std::uint32_t i : order) {
    const auto [entry, is_new] = known.try_emplace(grid.sights[i], words.bytes().size() / 4);
    starts.u32(entry->second);
    if (!is_new) continue;
    for (const std::uint32_t word : grid.sights[i]) words.u32(word);
  }
  return starts.raw(words.bytes());
}

// Also puts the probes in the order of their bricks.
Writer brick_section(const BakedGrid& grid, Order& order) {
  constexpr int side = record::brick_side;
  const GridSpec places{.counts = (grid.spec.counts - 1) / side + 1}, within{.counts = glm::ivec3(side)};
  const auto cell_of = [&](std::uint32_t probe) { return grid.spec.cell(grid.cells[probe]); };
  std::ranges::stable_sort(order, {}, [&](std::uint32_t i) { return places.number(cell_of(i) / side); });

  std::vector<std::uint32_t> table(places.cell_count(), record::no_brick);
  std::vector<record::Brick> bricks;
  for (std::uint32_t stored = 0; stored < order.size(); ++stored) {
    const glm::ivec3 cell = cell_of(order[stored]);
    std::uint32_t& brick = table[places.number(cell / side)];
    if (brick == record::no_brick) {
      brick = static_cast<std::uint32_t>(bricks.size());
      bricks.push_back({stored});
      bricks.back().steps.fill(record::no_cell);
    }
    bricks[brick].steps[within.number(cell % side)] =
        static_cast<std::uint8_t>(stored - bricks[brick].first_probe);
  }
  Writer section;
  for (const std::uint32_t brick : table) section.u32(brick);
  for (const record::Brick& brick : bricks) section.plain(brick);
  return section;
}

}  // namespace

Bytes encode_grid(const BakedGrid& grid) {
  const GridSpec& spec = grid.spec;
  Writer lattice;
  lattice.vec3(spec.origin).vec3(spec.spacing);
  lattice.u32(spec.counts.x).u32(spec.counts.y).u32(spec.counts.z).volume(spec.volume());
  SectionWriter sections;
  sections.add(layout::lattice_tag, lattice);

  Order order(grid.probes.size());
  std::iota(order.begin(), order.end(), 0);
  if (order.size() < spec.cell_count()) sections.add(layout::brick_tag, brick_section(grid, order));
  sections.add(layout::light_tag, fits_narrow_records(grid) ? light_section<record::Narrow>(grid, order)
                                                            : light_section<record::Wide>(grid, order));
  sections.add(layout::sight_tag, sight_section(grid, order));
  return sections.finish(layout::grid_magic);
}

}  // namespace probekiln
