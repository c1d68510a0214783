// Picks each image's decoder, and holds it to the limits. The only file that calls libwebp.
#include "scenes/images/decode.h"

#include <webp/decode.h>
#include <algorithm>

#include <glm/common.hpp>

#include "scenes/images/image_plugin.h"
#include "scenes/images/png_file.h"
#include "scenes/input/errors.h"

namespace probekiln {
namespace {

[[noreturn]] void fail_to_decode(const std::string& reason) {
  fail("the image is damaged, truncated or of an unknown format: {}", reason.substr(0, reason.find('\n')));
}

std::unique_ptr<PluginImage> open_image(const std::string& name, ByteSpan bytes = {}) {
  std::unique_ptr<PluginImage> image = open_with_plugin(name, bytes);
  if (!image->problem.empty()) fail_to_decode(image->problem);
  return image;
}

template <typename Texel>
void read_texels(PluginImage& image, int channels, std::vector<Texel>& texels) {
  using enum PluginImage::Sample;
  image.read(channels, std::is_same_v<Texel, glm::vec3> ? real : byte, texels.data(), sizeof(Texel));
  if (!image.problem.empty()) fail_to_decode(image.problem);
}

bool is_webp(ByteSpan file) {
  return as_text(file).starts_with("RIFF");
}

void refuse_lfs_pointer(ByteSpan start) {
  if (is_lfs_pointer(start)) fail("it is a Git LFS pointer; run git lfs pull");
}

std::unique_ptr<PluginImage> open_jpeg(ByteSpan file) {
  if (!as_text(file).starts_with("\xff\xd8")) fail("it is not a PNG, JPEG or WebP image");
  return open_image("texture.jpg", file);
}

glm::ivec2 texture_size(ByteSpan file) {
  refuse_lfs_pointer(file);
  glm::ivec2 size(0);
  if (is_png(file)) {
    size = png_size(file);
  } else if (!is_webp(file)) {
    const ImageWindow window = open_jpeg(file)->stored;
    size = {window.width, window.height};
  } else if (!WebPGetInfo(file.data(), file.size(), &size.x, &size.y)) {
    fail_to_decode("its WebP header is not valid");
  }
  if (std::max(size.x, size.y) > limits::texture_side) {
    fail("it is {} x {} texels, and the limit is {} a side", size.x, size.y, limits::texture_side);
  }
  return size;
}

std::uint64_t checked_sky_texels(int width, int height) {
  const std::uint64_t texels = static_cast<std::uint64_t>(width) * height;
  if (texels > limits::sky_texels) {
    fail("it is {} x {} texels, and the limit is {} in all", width, height, limits::sky_texels);
  }
  return texels;
}

Panorama read_panorama(const std::filesystem::path& path) {
  const std::uint64_t bytes = measure_file(path);
  if (bytes == 0) fail("cannot be read: it is empty");
  const Bytes start = read_range(path, {0, std::min<std::uint64_t>(bytes, 32)});
  refuse_lfs_pointer(start);
  if (is_png(start)) {
    const Bytes png = read_file(path);
    const glm::ivec2 size = png_size(png);
    checked_sky_texels(size.x, size.y);
    return decode_png_panorama(png);
  }
  const std::unique_ptr<PluginImage> file = open_image(to_utf8(path));
  const ImageWindow data = file->stored, display = file->shown;
  if (display.width < 1 || display.height < 1) fail_to_decode("it has no display window");
  checked_sky_texels(display.width, display.height);
  Panorama stored{data.width, data.height,
                  std::vector<glm::vec3>(checked_sky_texels(data.width, data.height))};
  read_texels(*file, file->channels < 3 ? 1 : 3, stored.texels);
  for (glm::vec3& texel : stored.texels) {
    if (file->channels < 3) texel = glm::vec3(texel.r);
    if (file->is_floating_point) continue;
    texel = {linear_from_srgb(texel.r), linear_from_srgb(texel.g), linear_from_srgb(texel.b)};
  }
  if (data == display) return stored;

  // An EXR may store less than its display window, which is black elsewhere, or more.
  Panorama shown{display.width, display.height, {}};
  for (std::int64_t row = 0; row < shown.height; ++row) {
    for (std::int64_t column = 0; column < shown.width; ++column) {
      const std::int64_t x = column + display.x - data.x, y = row + display.y - data.y;
      const bool inside = x >= 0 && x < stored.width && y >= 0 && y < stored.height;
      shown.texels.push_back(inside ? stored.at(static_cast<int>(x), static_cast<int>(y)) : glm::vec3(0));
    }
  }
  return shown;
}

// A sun that overflowed half floats is stored as infinity. Returns how many values were not finite.
std::size_t mend_texels(Panorama& panorama) {
  std::size_t mended = 0;
  for (glm::vec3& texel : panorama.texels) {
    for (int c = 0; c < 3; ++c) {
      mended += std::isfinite(texel[c]) ? 0 : 1;
      texel[c] = texel[c] > 0 ? (std::isinf(texel[c]) ? 65504 : texel[c]) : 0;
    }
  }
  return mended;
}

}  // namespace

std::uint64_t count_texels(ByteSpan file) {
  const glm::ivec2 size = texture_size(file);
  return static_cast<std::uint64_t>(size.x) * size.y;
}

Image decode_texture(ByteSpan file) {
  const glm::ivec2 size = texture_size(file);
  if (is_png(file)) return decode_png(file);
  Image image{size.x, size.y, {}};
  image.texels.assign(static_cast<std::size_t>(size.x) * size.y, glm::u8vec4(255));
  if (is_webp(file)) {
    if (!WebPDecodeRGBAInto(file.data(), file.size(), &image.texels[0].x, image.texels.size() * 4,
                            size.x * 4)) {
      fail_to_decode("its WebP data is not valid");
    }
    return image;
  }
  const std::unique_ptr<PluginImage> source = open_jpeg(file);
  const int channels = std::min(source->channels, 4);
  read_texels(*source, channels, image.texels);
  if (channels < 3) {
    for (glm::u8vec4& texel : image.texels) texel = {texel.r, texel.r, texel.r, texel.g};
  }
  return image;
}

Sky load_sky(const SkySource& source, Warnings& warnings) {
  Sky sky{{1, 1, {source.color}}, source.rotation, source.group};
  const std::string name = source.image.empty() ? "the sky" : to_utf8(source.image);
  if (!source.image.empty()) {
    sky.radiance = within(name, [&] { return read_panorama(source.image); });
    if (const std::size_t mended = mend_texels(sky.radiance); mended > 0) {
      warnings.push_back({"sky-not-finite", fmt::format("{}: {} values are not finite; NaN counts as 0 and "
                                                        "infinity as 65504",
                                                        name, mended)});
    }
    if (std::abs(sky.radiance.width - 2 * sky.radiance.height) > 1) {
      warnings.push_back({"sky-shape", fmt::format("{}: it is {} x {}, but is read as a latitude-longitude "
                                                   "panorama, which is twice as wide as it is high",
                                                   name, sky.radiance.width, sky.radiance.height)});
    }
  }
  for (glm::vec3& texel : sky.radiance.texels) {
    texel *= source.intensity;
    if (std::max({texel.r, texel.g, texel.b}) > limits::light) {
      fail("{} is brighter than the limit of {:g}", name, limits::light);
    }
  }
  return sky;
}

}  // namespace probekiln
