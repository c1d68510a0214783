// Reads and checks the file of a door or of the shadowmask, and says which of those a bake has.
#include "../conventions/changes.h"
#include "bake.h"
#include "handles.h"

namespace probekiln::runtime {
namespace {

// Whatever its numbers, a table gives finite light, since every sum is clamped.
void check_table(Reader& table) {
  const auto head = table.read<changes::TableHead>();
  table.expect(head.layer < layout::most_groups &&
               table.left() == std::uint64_t{head.count} * (4 + changes::value_bytes(head.target)));
}

PK_COLD pk_result read_opened_cube(Reader section, const pk_bake& bake, ProbePart& part) {
  part.probe = section.u32();
  part.layer = section.u32();
  part.sh = section.sh9();
  if (!section.ok() || part.probe >= bake.probes.size()) return PK_ERROR_DAMAGED;
  const Probe& probe = bake.probes[part.probe];
  part.cube.file.borrow(section.data(), section.left());
  const pk_result result = parse_cube(part.cube);
  const bool fits =
      part.layer < std::max<std::size_t>(probe.part_count, 1) && has_shape_of(part.cube, probe.cube);
  return result != PK_OK || fits ? result : PK_ERROR_DAMAGED;
}

}  // namespace

PK_COLD pk_result parse_changes(Changes& own, const pk_bake& bake) {
  Sections sections;
  pk_result result = sections.open(Reader(own.file), layout::changes_magic, Checksum::known,
                                   {layout::table_tag, layout::grid_tag, layout::opened_cube_tag});
  if (result != PK_OK) return result;
  if (!own.tables.reset(bake.allocator, sections.count(layout::table_tag)) ||
      !own.cubes.reset(bake.allocator, sections.count(layout::opened_cube_tag)))
    return PK_ERROR_MEMORY;
  Reader* table = own.tables.begin();
  ProbePart* cube = own.cubes.begin();
  const bool whole = sections.each(layout::table_tag, [&](Reader& section) {
    *table++ = section;
    check_table(section);
  }) && sections.each(layout::opened_cube_tag, [&](Reader& section) {
    if (result == PK_OK) result = read_opened_cube(section, bake, *cube++);
  });
  if (!whole) return PK_ERROR_DAMAGED;
  if (result != PK_OK || sections.count(layout::grid_tag) == 0) return result;
  const Reader grid = sections.only(layout::grid_tag);
  own.doorway.file.borrow(grid.data(), grid.left());
  return parse_grid(own.doorway, Checksum::known);
}

PK_COLD pk_lamp_info read_lamp(Reader& section) {
  const pk_lamp_info lamp{
      0, section.label(), section.u32(), section.vec3(), section.vec3(), section.vec3(), section.vec3()};
  section.expect(lamp.channel < changes::mask_channels);
  return lamp;
}

}  // namespace probekiln::runtime

using namespace probekiln::runtime;

uint32_t pk_bake_door_count(const pk_bake* bake) {
  return bake ? bake->door_count : 0;
}

PK_COLD pk_result pk_bake_door_info(const pk_bake* bake, uint32_t door, pk_door_info* info) {
  return bake && door < bake->door_count ? hand_out(bake->changes[door].info, info) : PK_ERROR_ARGUMENT;
}

uint32_t pk_bake_lamp_count(const pk_bake* bake) {
  return bake ? static_cast<uint32_t>(bake->lamps.size()) : 0;
}

PK_COLD pk_result pk_bake_lamp_info(const pk_bake* bake, uint32_t lamp, pk_lamp_info* info) {
  if (!bake || lamp >= bake->lamps.size()) return PK_ERROR_ARGUMENT;
  Reader entry = bake->lamps[lamp];
  return hand_out(read_lamp(entry), info);
}
