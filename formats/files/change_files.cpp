// docs/files.md specifies them.
#include "formats/files/change_files.h"

#include <fmt/core.h>

#include <map>

#include "formats/files/grid_file.h"
#include "formats/files/ktx.h"
#include "formats/files/writer.h"
#include "runtime/conventions/probe_record.h"

namespace probekiln {
namespace {

constexpr int most_exponent = (1 << (32 - 3 * changes::light_bits)) - 1;

float largest_of(glm::vec3 value) {
  return std::max({std::abs(value.r), std::abs(value.g), std::abs(value.b)});
}

float largest_of(const SurfaceChange& change) {
  float largest = 0;
  for (const glm::vec4& texel : change.texels) largest = std::max(largest, largest_of(texel));
  return largest;
}

Writer table_head(const changes::Target& target, std::uint32_t layer, float scale, std::size_t count) {
  return Writer().plain(changes::TableHead{target, layer, scale, static_cast<std::uint32_t>(count)});
}

changes::ProbeLight probe_light(const RadianceSh& sh) {
  changes::ProbeLight stored{};
  for (const glm::vec3& coefficient : sh.coefficients)
    stored.scale = std::max(stored.scale, largest_of(coefficient));
  for (int i = 0; i < 3 * sh::count && stored.scale > 0; ++i)
    stored.values[i] =
        static_cast<std::int16_t>(std::lround(sh.coefficients[i / 3][i % 3] / stored.scale * INT16_MAX));
  return stored;
}

changes::ProbeShare probe_share(changes::Of of, glm::vec4 share) {
  using Stored = record::SunShare;
  share *= glm::vec4(glm::vec3(of == changes::Of::sun ? Stored::full_tint : Stored::exposure_unit),
                     Stored::exposure_unit);
  const glm::i16vec4 bytes = glm::round(share);
  return {bytes.x, bytes.y, bytes.z, bytes.w};
}

void add_grid_tables(const BakedGrid& grid, std::size_t number, std::uint32_t door, SectionWriter& sections) {
  if (std::ranges::count(grid.changes, door, &GridChange::door) == 0) return;
  const std::vector<std::uint32_t> places = stored_places(grid);
  for (const GridChange& change : grid.changes) {
    if (change.door != door) continue;
    std::map<std::uint32_t, std::size_t> order;
    for (std::size_t i = 0; i < change.probes.size(); ++i) order[places[change.probes[i]]] = i;
    Writer table =
        table_head({changes::In::grid, change.of, static_cast<std::uint32_t>(number), changes::no_primitive},
                   change.layer, 1, order.size());
    for (const auto& entry : order) table.u32(entry.first);
    for (const auto& [probe, i] : order)
      change.of == changes::Of::light ? table.plain(probe_light(change.lights[i]))
                                      : table.plain(probe_share(change.of, change.shares[i]));
    sections.add(layout::table_tag, table);
  }
}

// The value is already over the table's scale.
std::uint32_t light_texel(glm::vec3 value) {
  constexpr int most = (1 << (changes::light_bits - 1)) - 1;
  int exponent = 0;
  std::frexp(largest_of(value) / most, &exponent);
  exponent = std::clamp(exponent, 0, most_exponent);
  auto word = static_cast<std::uint32_t>(exponent);
  for (int c = 2; c >= 0; --c) {
    const auto part = static_cast<std::uint32_t>(std::lround(std::ldexp(value[c], -exponent)));
    word = word << changes::light_bits | (part & ((1U << changes::light_bits) - 1));
  }
  return word;
}

Writer surface_table(const SurfaceChange& change) {
  const bool is_light = change.of == changes::Of::light;
  const float scale =
      is_light ? std::max(std::ldexp(largest_of(change), 2 - changes::light_bits - most_exponent), 1e-37F)
               : 1;
  Writer table = table_head({changes::In::surface, change.of, change.target, change.primitive}, change.layer,
                            scale, change.tiles.size());
  for (const std::uint32_t tile : change.tiles) table.u32(tile);
  for (const glm::vec4& texel : change.texels)
    is_light ? table.u32(light_texel(glm::vec3(texel) / scale))
             : table.plain(glm::i8vec4(glm::round(texel * changes::full_mask)));
  return table;
}

// It is only ever read by the CPU, so it can be smaller than the cube that it is mixed into.
Writer cube_section(const OpenedCube& opened) {
  const texels::Format format =
      opened.cube.spec.cube.texels == texels::Format::bc6h ? texels::Format::bc6h : texels::Format::rgb9e5;
  return Writer()
      .u32(opened.probe)
      .u32(opened.layer)
      .sh(opened.cube.deringed_sh)
      .raw(encode_ktx2(pack_cube(store_cube(opened.cube), format)));
}

}  // namespace

std::string door_file_name(std::uint32_t door) {
  return fmt::format("door.{}.bin", door);
}

float most_added_light(const Lighting& lighting, std::uint32_t page) {
  float sum = 0;
  for (const SurfaceChange& change : lighting.surface_changes) {
    if (change.of == changes::Of::light && change.target == page && change.primitive == changes::no_primitive)
      sum += largest_of(change);
  }
  return sum;
}

Bytes encode_changes(const Lighting& lighting, std::uint32_t door, bool with_cubes) {
  SectionWriter sections;
  std::size_t number = 0;
  for (const BakedGrid& grid : lighting.grids) add_grid_tables(grid, number++, door, sections);
  for (const BakedDoor& other : lighting.doors) {
    if (other.doorway) add_grid_tables(*other.doorway, number, door, sections);
    ++number;
  }
  for (const SurfaceChange& change : lighting.surface_changes) {
    if (change.door == door) sections.add(layout::table_tag, surface_table(change));
  }
  if (door != no_door) {
    const BakedDoor& own = lighting.doors[door];
    if (own.doorway) sections.add(layout::grid_tag, Writer().raw(encode_grid(*own.doorway)));
    for (std::size_t i = 0; with_cubes && i < own.cubes.size(); ++i)
      sections.add(layout::opened_cube_tag, cube_section(own.cubes[i]));
  }
  return sections.finish(layout::changes_magic);
}

}  // namespace probekiln
