// Each texel is the mean of enough samples that a small sun keeps its energy.
#include "pipeline/review/panorama.h"

#include <numbers>

#include "baker/work/parallel.h"
#include "formats/files/exr.h"
#include "pipeline/loaded_bake.h"
#include "pipeline/output_folder.h"

namespace probekiln {

namespace {

pk_cube_info needed_info(const pk_cube* cube) {
  if (!cube) fail("the bake has no KTX cubes; bake it with the format ktx2");
  return cube_info(cube);
}

}  // namespace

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
  CubeImage image(static_cast<int>(needed_info(cube).resolution >> level));
  const float roughness = level_roughnesses(cube).at(level);
  const auto coordinate = [&](int texel) {
    return cube::face_coordinate(static_cast<float>(texel % image.size) + 0.5F, image.size);
  };
  for (int i = 0; i < std::ssize(image.texels); ++i) {
    const auto [x, y, z] =
        cube::direction_of({i / image.size / image.size, coordinate(i), coordinate(i / image.size)});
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

Panorama draw_panorama(const pk_cube* cube, const PanoramaSettings& settings) {
  const pk_cube_info info = needed_info(cube);
  const int natural = 4 * static_cast<int>(info.resolution),
            width = settings.width > 0 ? settings.width : natural;
  const int across = std::max(2 * natural / width, 2);
  Panorama image{width, (width + 1) / 2};
  image.texels.resize(static_cast<std::size_t>(image.width) * image.height);
  const glm::quat back = glm::inverse(settings.rotation);
  const auto angle = [across](std::size_t texel, int sample, int count) {
    return std::numbers::pi * (static_cast<double>(texel) + (sample + 0.5) / across) / count;
  };
  parallel_each(image.height, [&](std::size_t row) {
    for (int column = 0; column < width; ++column) {
      glm::vec3 sum(0);
      for (int sample = 0; sample < across * across; ++sample) {
        const double down = angle(row, sample / across, image.height),
                     around = 2 * angle(column, sample % across, width);
        const glm::vec3 direction(-std::cos(around) * std::sin(down), std::cos(down),
                                  -std::sin(around) * std::sin(down));
        sum += to_glm(pk_cube_radiance(cube, to_pk(back * direction), settings.roughness));
      }
      image.texels[row * width + column] = sum / static_cast<float>(across * across);
    }
  });
  return image;
}

void write_panorama(const std::filesystem::path& path, const Panorama& panorama) {
  if (ascii_lower(to_utf8(path.extension())) != ".exr")
    fail("{}: a panorama is written as .exr", to_utf8(path));
  replace_file(path, encode_exr_floats(panorama));
}

}  // namespace probekiln
