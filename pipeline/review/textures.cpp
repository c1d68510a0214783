// Reads them through the runtime.
#include "pipeline/review/textures.h"

#include "pipeline/loaded_bake.h"

namespace probekiln {

pk_cube_info needed_cube_info(const pk_cube* cube) {
  if (!cube) fail("the bake has no KTX cubes; bake it with the format ktx2");
  return cube_info(cube);
}

std::vector<float> level_roughnesses(const pk_cube* cube) {
  const pk_cube_info info = cube_info(cube);
  std::vector<float> roughness(info.level_count);
  for (int k = 0; k < std::ssize(roughness); ++k)
    roughness[k] =
        cube::roughness_of_level(k, static_cast<int>(info.level_count), static_cast<cube::Curve>(info.curve));
  return roughness;
}

// The runtime decodes every texel format, and a texel's centre takes nothing from its neighbours.
CubeImage read_level(const pk_cube* cube, std::uint32_t level) {
  CubeImage image(static_cast<int>(needed_cube_info(cube).resolution >> level));
  const float roughness = level_roughnesses(cube).at(level);
  for (int i = 0; i < std::ssize(image.texels); ++i) {
    const auto [x, y, z] = cube::direction_of_texel(i, image.size);
    image.texels[i] = to_glm(pk_cube_radiance(cube, {x, y, z}, roughness));
  }
  return image;
}

PageImage read_page(const pk_bake* bake, std::uint32_t page) {
  pk_texture texture{.struct_size = sizeof texture};
  float scale = 1;
  if (pk_bake_page_texture(bake, page, &texture, &scale) != PK_OK ||
      texture.vk_format != texels::layouts[0].vk_format)
    fail("the bake has no lightmap page {}", page);
  PageImage image{static_cast<int>(texture.resolution),
                  std::vector<glm::vec4>(std::size_t{texture.resolution} * texture.resolution)};
  const auto* bytes = static_cast<const std::uint8_t*>(texture.data) + texture.level_offsets[0];
  for (glm::vec4& texel : image.texels) {
    for (int c = 0; c < 4; ++c, bytes += 2)
      texel[c] = texels::from_half(bytes[0] | bytes[1] << 8) * (c < 3 ? scale : 1);
  }
  return image;
}

}  // namespace probekiln
