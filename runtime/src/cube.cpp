// Samples a cube on the CPU.
#include "cube.h"

#include "../conventions/file_layout.h"
#include "handles.h"
#include "vectors.h"

namespace probekiln::runtime {
namespace {

void add_level(const pk_cube& cube, std::uint32_t level, cube::FacePoint point, float weight, pk_rgb& sum) {
  const auto size = static_cast<int>(cube.info.resolution >> level);
  cube::bilinear_texels(point, size, [&](std::size_t texel, float share) {
    add_weighted(sum, read_texel(cube, level, texel), weight * share);
  });
}

}  // namespace

pk_rgb read_texel(const pk_cube& cube, std::uint32_t level, std::size_t texel) {
  const auto [r, g, b] = texels::read(static_cast<texels::Format>(cube.info.texels), cube.levels[level],
                                      cube.info.resolution >> level, texel);
  return {r, g, b};
}

}  // namespace probekiln::runtime

using namespace probekiln::runtime;

PK_COLD pk_result pk_cube_load(const void* data, size_t size, const pk_allocator* allocator, pk_cube** cube) {
  return load_copy(data, size, allocator, cube, parse_cube);
}

PK_COLD pk_result pk_cube_create(const pk_cube_info* info, const void* texels, size_t size,
                                 const pk_allocator* allocator, pk_cube** cube) {
  const pk_result result = load_copy(texels, size, allocator, cube, [info](pk_cube& made) {
    made.info = take_in(info);
    if (made.info.scale == 0) made.info.scale = 1;
    return parse_bare_cube(made);
  });
  return result == PK_ERROR_DAMAGED ? PK_ERROR_ARGUMENT : result;
}

PK_COLD pk_result pk_cube_get_texture(const pk_cube* cube, pk_texture* texture) {
  static_assert(PK_MAX_LEVELS == probekiln::cube::max_levels);
  if (!cube) return PK_ERROR_ARGUMENT;
  const probekiln::texels::Layout& format = probekiln::texels::layouts[cube->info.texels];
  pk_texture found{0,
                   cube->file.begin(),
                   cube->info.resolution,
                   cube->info.level_count,
                   format.vk_format,
                   format.dxgi_format,
                   format.gl_internal_format,
                   format.gl_format,
                   format.gl_type,
                   {},
                   {}};
  for (uint32_t level = 0; level < found.level_count; ++level) {
    found.level_offsets[level] = static_cast<size_t>(cube->levels[level] - cube->file.begin());
    found.level_sizes[level] = static_cast<size_t>(cube->face_bytes(level) * cube->faces);
  }
  return hand_out(found, texture);
}

PK_COLD void pk_cube_free(pk_cube* cube) {
  destroy_object(cube);
}

PK_COLD pk_result pk_cube_get_info(const pk_cube* cube, pk_cube_info* info) {
  return cube ? hand_out(cube->info, info) : PK_ERROR_ARGUMENT;
}

pk_rgb pk_cube_radiance(const pk_cube* cube, pk_vec3 direction, float roughness) {
  pk_rgb sum{};
  if (!cube) return sum;
  const pk_cube_info& info = cube->info;
  const pk_vec3 d = unit_or_up(direction);
  const auto point = probekiln::cube::face_point_of(info.flip == PK_FLIP_X ? -d.x : d.x, d.y,
                                                    info.flip == PK_FLIP_Z ? -d.z : d.z);
  const float level =
      probekiln::cube::level_of_roughness(clamp_number(roughness, 0, 1), static_cast<int>(info.level_count),
                                          static_cast<probekiln::cube::Curve>(info.curve));
  const auto sharper = static_cast<uint32_t>(level);
  const float fraction = level - static_cast<float>(sharper);
  add_level(*cube, sharper, point, (1 - fraction) * info.scale, sum);
  if (sharper + 1 < info.level_count) add_level(*cube, sharper + 1, point, fraction * info.scale, sum);
  return sum;
}
