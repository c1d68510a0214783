// Reads and checks surfaces.bin, and answers for lightmaps.
#include "bake.h"
#include "handles.h"

namespace probekiln::runtime {
namespace {

// Leaves the reader at the first primitive.
pk_surface_info read_surface(Reader& entry) {
  pk_surface_info info{};
  Reader name = entry.take(entry.u32());
  info.name = reinterpret_cast<const char*>(name.data());
  entry.expect(name.left() > 0 && name.left() % 4 == 0 && name.data()[name.left() - 1] == 0);
  for (std::uint32_t* word : {&info.node, &info.copy, &info.flags, &info.page, &info.uv_set})
    *word = entry.u32();
  for (float* number : {&info.scale[0], &info.scale[1], &info.offset[0], &info.offset[1]})
    *number = entry.number();
  return info;
}

Reader take_vertices(Reader& entry) {
  return entry.take(std::uint64_t{entry.u32()} * 4 * sizeof(float));
}

}  // namespace

pk_result parse_surfaces(Surfaces& surfaces, const pk_allocator& allocator, std::size_t page_count) {
  Sections sections;
  const pk_result opened =
      sections.open(Reader(surfaces.file), layout::surfaces_magic, Checksum::known, {layout::surface_tag});
  if (opened != PK_OK) return opened;
  if (!surfaces.entries.reset(allocator, sections.count(layout::surface_tag))) return PK_ERROR_MEMORY;
  Reader* next = surfaces.entries.begin();
  const bool whole = sections.each(layout::surface_tag, [&](Reader& entry) {
    *next++ = entry;
    const std::uint32_t page = read_surface(entry).page;
    entry.expect(page < page_count || page == layout::no_page);
    while (entry.ok() && entry.left() > 0) {
      for (Reader light = take_vertices(entry); light.ok() && light.left() > 0;)
        entry.expect(light.number() >= 0 && light.ok());
    }
  });
  return whole ? PK_OK : PK_ERROR_DAMAGED;
}

}  // namespace probekiln::runtime

using namespace probekiln::runtime;

uint32_t pk_bake_surface_count(const pk_bake* bake) {
  return bake ? static_cast<uint32_t>(bake->surfaces.entries.size()) : 0;
}

pk_result pk_bake_surface_info(const pk_bake* bake, uint32_t surface, pk_surface_info* info) {
  if (surface >= pk_bake_surface_count(bake)) return PK_ERROR_ARGUMENT;
  Reader entry = bake->surfaces.entries[surface];
  return hand_out(read_surface(entry), info);
}

const float* pk_bake_vertex_light(const pk_bake* bake, uint32_t surface, uint32_t primitive, size_t* count) {
  if (!count) return nullptr;
  *count = 0;
  if (surface >= pk_bake_surface_count(bake)) return nullptr;
  Reader entry = bake->surfaces.entries[surface];
  read_surface(entry);
  for (; primitive > 0 && entry.left() > 0; --primitive) take_vertices(entry);
  const Reader light = take_vertices(entry);
  *count = light.left() / (4 * sizeof(float));
  return *count > 0 ? reinterpret_cast<const float*>(light.data()) : nullptr;
}

uint32_t pk_bake_page_count(const pk_bake* bake) {
  return bake ? static_cast<uint32_t>(bake->pages.size()) : 0;
}

pk_result pk_bake_page_texture(const pk_bake* bake, uint32_t page, pk_texture* texture, float* scale) {
  if (page >= pk_bake_page_count(bake)) return PK_ERROR_ARGUMENT;
  if (scale) *scale = bake->pages[page].image.info.scale;
  return pk_cube_get_texture(&bake->pages[page].image, texture);
}
