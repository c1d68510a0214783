// What the package needs beside probekiln.h: a callback, and pictures in forms that WebGL 2 can filter.
#include <probekiln.h>

#include <algorithm>
#include <cmath>

#include "../../runtime/conventions/cube_layout.h"
#include "../../runtime/conventions/texel_formats.h"

namespace {

void put_texel(pk_rgb light, float scale, std::uint16_t* texel) {
  for (const float value : {light.r / scale, light.g / scale, light.b / scale, 1.0F})
    *texel++ = probekiln::texels::to_half(value);
}

// Cigolle et al., "A Survey of Efficient Representations for Independent Unit Vectors", 2014.
pk_vec3 from_octahedron(float x, float y) {
  const float z = 1 - std::abs(x) - std::abs(y), fold = std::max(-z, 0.0F);
  return {x - std::copysign(fold, x), y - std::copysign(fold, y), z};
}

}  // namespace

extern "C" {

// Writes the name of each file that a bake needs, as a pointer into the index, and then a null. There are
// fewer than a quarter of its size.
pk_result web_list_files(const void* index, std::size_t size, const char** names) {
  const pk_result result = pk_index_list_files(
      index, size,
      [](void* user, const char* name, int needed) {
        if (needed) *(*static_cast<const char***>(user))++ = name;
      },
      static_cast<void*>(&names));
  *names = nullptr;
  return result;
}

// Draws each level as an octahedral map, into a tile of half floats 1.5 times as wide as its `side`. The
// sharp level is on the left, and the others are under one another. Texels lie on the maps' edges, so
// filtering needs no border.
void web_unfold_cube(const pk_cube* cube, int side, std::uint16_t* tile) {
  namespace layout = probekiln::cube;
  pk_cube_info info{sizeof info};
  pk_cube_get_info(cube, &info);
  const auto levels = static_cast<int>(info.level_count);
  for (int level = 0; level < levels && side >> level > 1; ++level) {
    const int own = side >> level, left = level > 0 ? side : 0, top = level > 0 ? side - 2 * own : 0;
    const float roughness = layout::roughness_of_level(
        level, levels, info.curve == PK_CURVE_LINEAR ? layout::Curve::linear : layout::Curve::quadratic);
    const auto at = [own](int texel) {
      return 2 * static_cast<float>(texel) / static_cast<float>(own - 1) - 1;
    };
    for (int i = 0; i < own * own; ++i) {
      pk_vec3 way = from_octahedron(at(i % own), at(i / own));
      way.x *= info.flip == PK_FLIP_X ? -1 : 1;
      way.z *= info.flip == PK_FLIP_Z ? -1 : 1;
      const std::ptrdiff_t texel = (top + i / own) * (side + side / 2) + left + i % own;
      put_texel(pk_cube_radiance(cube, way, roughness), info.scale, tile + 4 * texel);
    }
  }
}

}  // extern "C"
