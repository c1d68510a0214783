// Samples a cube on the CPU.
#include "cube.h"

#include "../conventions/file_layout.h"
#include "handles.h"
#include "vectors.h"

namespace probekiln::runtime {
namespace {

// Loading has made sure that the half is finite and not negative.
float from_half(std::uint32_t half) {
  if (half < 0x400) return static_cast<float>(half) * 0x1p-24F;
  const std::uint32_t bits = (half << 13) + ((127 - 15) << 23);
  float value = 0;
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

void add_level(const pk_cube& cube, std::uint32_t level, cube::FacePoint point, float weight, pk_rgb& sum) {
  const auto size = static_cast<int>(cube.info.resolution >> level);
  cube::bilinear_texels(point, size, [&](std::size_t texel, float share) {
    std::array<std::uint16_t, 3> halves{};
    std::memcpy(halves.data(), cube.levels[level] + texel * layout::rgba16f_bytes, sizeof halves);
    add_weighted(sum, {from_half(halves[0]), from_half(halves[1]), from_half(halves[2])}, weight * share);
  });
}

}  // namespace
}  // namespace probekiln::runtime

using namespace probekiln::runtime;

pk_result pk_cube_load(const void* data, size_t size, const pk_allocator* allocator, pk_cube** cube) {
  return load_copy(data, size, allocator, cube, parse_cube);
}

void pk_cube_free(pk_cube* cube) {
  destroy_object(cube);
}

pk_result pk_cube_get_info(const pk_cube* cube, pk_cube_info* info) {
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
