// Reads and checks surfaces.bin, and answers for lightmaps.
#include "surfaces.h"

#include "handles.h"

namespace probekiln::runtime {
namespace {

// Leaves the reader at the first primitive.
PK_NOT_INLINE pk_surface_info read_surface(Reader& entry) {
  pk_surface_info info{};
  info.name = entry.label();
  for (std::uint32_t* word : {&info.node, &info.copy, &info.flags, &info.page, &info.uv_set})
    *word = entry.u32();
  for (float* number : {&info.scale[0], &info.scale[1], &info.offset[0], &info.offset[1]})
    *number = entry.number();
  return info;
}

Reader take_vertices(Reader& entry) {
  return entry.take(std::uint64_t{entry.u32()} * 4 * sizeof(float));
}

// What follows a primitive's number.
PK_NOT_INLINE pk_unwrap take_unwrap(Reader& entry) {
  const Reader vertices = entry.take(std::uint64_t{entry.u32()} * sizeof(pk_unwrapped_vertex));
  const Reader indices = entry.take(std::uint64_t{entry.u32()} * 3 * sizeof(std::uint32_t));
  return {0, reinterpret_cast<const pk_unwrapped_vertex*>(vertices.data()),
          vertices.left() / sizeof(pk_unwrapped_vertex),
          reinterpret_cast<const std::uint32_t*>(indices.data()), indices.left() / sizeof(std::uint32_t)};
}

void check_unwrap(Reader& entry) {
  while (entry.left() > 0) {
    entry.u32();
    const pk_unwrap unwrap = take_unwrap(entry);
    for (std::size_t i = 0; i < unwrap.vertex_count; ++i)
      entry.expect(std::abs(unwrap.vertices[i].uv[0]) + std::abs(unwrap.vertices[i].uv[1]) <=
                   layout::max_magnitude);
    for (std::size_t i = 0; i < unwrap.index_count; ++i)
      entry.expect(unwrap.indices[i] < unwrap.vertex_count);
  }
}

PK_NOT_INLINE pk_rgb read_page(const pk_cube& page, const PageSample& sample) {
  pk_rgb sum{};
  for (const auto& [x, y, weight] : sample.taps) {
    if (weight > 0)
      add_weighted(sum, read_texel(page, 0, std::size_t{y} * page.info.resolution + x),
                   weight * page.info.scale);
  }
  return sum;
}

PK_NOT_INLINE const SurfaceGroup* find_surface_group(const pk_bake* bake, const char* name) {
  for (std::size_t i = 0; bake && name && i < bake->surface_groups.size(); ++i) {
    if (std::strcmp(bake->surface_groups[i].name, name) == 0) return &bake->surface_groups[i];
  }
  return nullptr;
}

}  // namespace

PK_NOT_INLINE PageSample::PageSample(const pk_bake* bake, std::uint32_t surface, float u, float v,
                                     pk_vec3 normal) {
  if (!bake || surface >= bake->surfaces.entries.size()) return;
  Reader entry = bake->surfaces.entries[surface];
  const pk_surface_info info = read_surface(entry);
  page = info.page;
  if (page == PK_NO_PAGE) return;
  const pk_cube &image = bake->pages[page].image, &slopes = bake->pages[page].slopes;
  const auto side = static_cast<float>(image.info.resolution);
  const float x = clamp_number((u * info.scale[0] + info.offset[0]) * side - 0.5F, 0, side - 1),
              y = clamp_number((v * info.scale[1] + info.offset[1]) * side - 0.5F, 0, side - 1);
  for (std::uint32_t corner = 0; corner < 4; ++corner) {
    const std::uint32_t column = static_cast<std::uint32_t>(x) + corner % 2,
                        row = static_cast<std::uint32_t>(y) + corner / 2;
    taps[corner] = {
        column, row,
        (1 - std::abs(x - static_cast<float>(column))) * (1 - std::abs(y - static_cast<float>(row)))};
  }
  if (slopes.info.resolution != image.info.resolution) return;
  const pk_rgb slope = read_page(slopes, *this);
  const float tip = dot(pk_vec3{slope.r - 0.5F, slope.g - 0.5F, slope.b - 0.5F}, unit_or_zero(normal));
  for (Tap& tap : taps) tap.weight *= 1 + 2 * layout::steepest_slope * tip;
}

PK_NOT_INLINE PK_COLD const float* vertex_light(const Surfaces* surfaces, std::uint32_t surface,
                                                std::uint32_t primitive, std::size_t* count) {
  if (!count) return nullptr;
  *count = 0;
  if (!surfaces || surface >= surfaces->entries.size()) return nullptr;
  Reader entry = surfaces->entries[surface];
  read_surface(entry);
  for (; primitive > 0 && entry.left() > 0; --primitive) take_vertices(entry);
  const Reader light = take_vertices(entry);
  *count = light.left() / (4 * sizeof(float));
  return *count > 0 ? reinterpret_cast<const float*>(light.data()) : nullptr;
}

PK_COLD pk_result parse_surfaces(Surfaces& surfaces, const pk_allocator& allocator, std::size_t page_count) {
  Sections sections;
  const pk_result opened = sections.open(Reader(surfaces.file), layout::surfaces_magic, Checksum::known,
                                         {layout::surface_tag, layout::unwrap_tag});
  if (opened != PK_OK) return opened;
  if (!surfaces.entries.reset(allocator, sections.count(layout::surface_tag)) ||
      !surfaces.unwraps.reset(allocator, sections.count(layout::unwrap_tag)))
    return PK_ERROR_MEMORY;
  Reader* next = surfaces.unwraps.begin();
  if (!sections.each(layout::unwrap_tag, [&](Reader& entry) {
        *next++ = entry;
        check_unwrap(entry);
      }))
    return PK_ERROR_DAMAGED;
  next = surfaces.entries.begin();
  const bool whole = sections.each(layout::surface_tag, [&](Reader& entry) {
    *next++ = entry;
    const pk_surface_info info = read_surface(entry);
    entry.expect(info.page < page_count || info.page == layout::no_page);
    entry.expect(!(info.flags & PK_SURFACE_UNWRAPPED) || info.uv_set < surfaces.unwraps.size());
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

PK_COLD pk_result pk_bake_surface_info(const pk_bake* bake, uint32_t surface, pk_surface_info* info) {
  if (surface >= pk_bake_surface_count(bake)) return PK_ERROR_ARGUMENT;
  Reader entry = bake->surfaces.entries[surface];
  return hand_out(read_surface(entry), info);
}

PK_COLD const float* pk_bake_vertex_light(const pk_bake* bake, uint32_t surface, uint32_t primitive,
                                          size_t* count) {
  return vertex_light(bake ? &bake->surfaces : nullptr, surface, primitive, count);
}

PK_COLD const float* pk_bake_group_vertex_light(const pk_bake* bake, const char* group, uint32_t surface,
                                                uint32_t primitive, size_t* count) {
  const SurfaceGroup* found = find_surface_group(bake, group);
  return vertex_light(found ? &found->surfaces : nullptr, surface, primitive, count);
}

PK_COLD pk_result pk_bake_unwrap(const pk_bake* bake, uint32_t surface, uint32_t primitive,
                                 pk_unwrap* unwrap) {
  if (surface >= pk_bake_surface_count(bake)) return PK_ERROR_ARGUMENT;
  Reader entry = bake->surfaces.entries[surface];
  const pk_surface_info info = read_surface(entry);
  for (entry = info.flags & PK_SURFACE_UNWRAPPED ? bake->surfaces.unwraps[info.uv_set] : Reader();
       entry.left() > 0;) {
    const bool is_it = entry.u32() == primitive;
    const pk_unwrap found = take_unwrap(entry);
    if (is_it) return hand_out(found, unwrap);
  }
  return PK_ERROR_NOT_FOUND;
}

pk_rgb pk_bake_lightmap(const pk_bake* bake, uint32_t surface, float u, float v, pk_vec3 normal) {
  const PageSample sample(bake, surface, u, v, normal);
  return sample.page == PK_NO_PAGE ? pk_rgb{} : read_page(bake->pages[sample.page].image, sample);
}

PK_COLD pk_result pk_bake_group_page(const pk_bake* bake, const char* group, uint32_t page,
                                     pk_texture* texture, float* scale) {
  const SurfaceGroup* found = find_surface_group(bake, group);
  if (!found) return PK_ERROR_NOT_FOUND;
  if (page >= found->pages.size()) return PK_ERROR_ARGUMENT;
  if (scale) *scale = found->pages[page].info.scale;
  return pk_cube_get_texture(&found->pages[page], texture);
}

PK_COLD pk_result pk_bake_page_slopes(const pk_bake* bake, uint32_t page, pk_texture* texture) {
  if (page >= pk_bake_page_count(bake)) return PK_ERROR_ARGUMENT;
  return bake->pages[page].slopes.levels[0] ? pk_cube_get_texture(&bake->pages[page].slopes, texture)
                                            : PK_ERROR_NOT_FOUND;
}

uint32_t pk_bake_page_count(const pk_bake* bake) {
  return bake ? static_cast<uint32_t>(bake->pages.size()) : 0;
}

PK_COLD pk_result pk_bake_page_texture(const pk_bake* bake, uint32_t page, pk_texture* texture,
                                       float* scale) {
  if (page >= pk_bake_page_count(bake)) return PK_ERROR_ARGUMENT;
  if (scale) *scale = bake->pages[page].image.info.scale;
  return pk_cube_get_texture(&bake->pages[page].image, texture);
}
