// Quantises a grid's probes, stores equal visibility once, and sorts a sparse grid into bricks.
#include "formats/files/grid_file.h"

#include <map>
#include <numeric>

#include "formats/files/careful_rounding.h"
#include "formats/files/record_light.h"
#include "formats/files/writer.h"
#include "runtime/conventions/probe_record.h"

namespace probekiln {
namespace {

// As for noise, one probe may be this many times worse than the grid.
constexpr double worst_ratio = 4;

record::Narrow narrow_record(const GridSpec& spec, const RadianceSh& sh, bool is_valid, bool is_moved) {
  const auto nearest = record::quantise<record::Narrow>(to_light(sh), is_valid, is_moved);
  return spec.dering ? round_carefully(sh, nearest) : nearest;
}

bool fits_narrow_records(const BakedGrid& grid) {
  const double allowed = std::pow(grid.storage_error, 2);
  double excess = 0;
  for (const RadianceSh& sh : grid.probes) {
    const double light = sh.irradiance_norm_squared();
    if (light == 0) continue;
    RadianceSh difference = sh;
    difference.add(light_in(narrow_record(grid.spec, sh, true, false)), -1);
    // Noise can give a nearly black probe ratios that neither record holds.
    excess +=
        std::min(difference.irradiance_norm_squared() / light, allowed * worst_ratio * worst_ratio) - allowed;
  }
  return allowed > 0 && excess <= 0;
}

using Order = std::vector<std::uint32_t>;

Writer records(const BakedGrid& grid, const std::vector<RadianceSh>& probes, const Order& order,
               bool is_narrow) {
  Writer bytes;
  for (const std::uint32_t i : order) {
    const bool is_valid = grid.valid[i] != 0, is_moved = grid.valid[i] == 2;
    is_narrow ? bytes.plain(narrow_record(grid.spec, probes[i], is_valid, is_moved))
              : bytes.plain(record::quantise<record::Wide>(to_light(probes[i]), is_valid, is_moved));
  }
  return bytes;
}

Writer sun_section(const GridSun& sun, const Order& order) {
  using Stored = record::SunShare;
  const auto byte = [](float value) {
    return static_cast<std::uint8_t>(std::lround(std::clamp(value, 0.0F, 255.0F)));
  };
  Writer section;
  section.vec3(sun.light.toward).vec3(sun.light.irradiance);
  for (const std::uint32_t i : order) {
    const glm::vec3 tint = sun.shares[i].tint * Stored::full_tint;
    section.plain(Stored{{byte(tint.r), byte(tint.g), byte(tint.b)},
                         byte(Stored::no_exposure + sun.shares[i].exposure * Stored::exposure_unit)});
  }
  return section.name(sun.group);
}

// Probes along one wall see alike, and share their words.
Writer visibility_section(const BakedGrid& grid, const Order& order) {
  Writer starts, words;
  std::map<VisibilityWords, std::size_t> known;
  for (const std::uint32_t i : order) {
    const auto [entry, is_new] = known.try_emplace(grid.visibility_words[i], words.bytes().size() / 4);
    starts.u32(entry->second);
    if (!is_new) continue;
    for (const std::uint32_t word : grid.visibility_words[i]) words.u32(word);
  }
  return starts.raw(words.bytes());
}

bool is_sparse(const BakedGrid& grid) {
  return grid.probes.size() < grid.spec.cell_count();
}

GridSpec places_of_bricks(const BakedGrid& grid) {
  return {.counts = (grid.spec.counts - 1) / int{record::brick_side} + 1};
}

// A sparse grid's probes are in the order of their bricks.
Order stored_order(const BakedGrid& grid) {
  Order order(grid.probes.size());
  std::iota(order.begin(), order.end(), 0);
  const GridSpec places = places_of_bricks(grid);
  if (is_sparse(grid))
    std::ranges::stable_sort(order, {}, [&](std::uint32_t i) {
      return places.number(grid.spec.cell(grid.cells[i]) / int{record::brick_side});
    });
  return order;
}

Writer brick_section(const BakedGrid& grid, const Order& order) {
  constexpr int side = record::brick_side;
  const GridSpec places = places_of_bricks(grid), within{.counts = glm::ivec3(side)};
  const auto cell_of = [&](std::uint32_t probe) { return grid.spec.cell(grid.cells[probe]); };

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

std::vector<std::uint32_t> stored_places(const BakedGrid& grid) {
  const Order order = stored_order(grid);
  std::vector<std::uint32_t> places(order.size());
  for (std::uint32_t i = 0; i < order.size(); ++i) places[order[i]] = i;
  return places;
}

Bytes encode_grid(const BakedGrid& grid) {
  const GridSpec& spec = grid.spec;
  Writer lattice;
  lattice.vec3(spec.origin).vec3(spec.spacing);
  lattice.u32(spec.counts.x).u32(spec.counts.y).u32(spec.counts.z).volume(grid.volume());
  SectionWriter sections;
  sections.add(layout::lattice_tag, lattice);

  const Order order = stored_order(grid);
  if (is_sparse(grid)) sections.add(layout::brick_tag, brick_section(grid, order));
  const bool is_narrow = fits_narrow_records(grid);
  sections.add(layout::light_tag, Writer()
                                      .u32(order.size())
                                      .u32(is_narrow ? sizeof(record::Narrow) : sizeof(record::Wide))
                                      .raw(records(grid, grid.probes, order, is_narrow).bytes()));
  for (const GridLayer& layer : grid.layers)
    sections.add(layout::layer_tag, records(grid, layer.probes, order, is_narrow).name(layer.group));
  if (grid.sun) sections.add(layout::sun_tag, sun_section(*grid.sun, order));
  sections.add(layout::visibility_tag, visibility_section(grid, order));
  return sections.finish(layout::grid_magic);
}

}  // namespace probekiln
