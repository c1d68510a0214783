// Halves images with a box filter, in linear light.
#include "baker/scene/materials/mipmaps.h"

#include <algorithm>
#include <set>

#include "baker/cpu/parallel.h"

namespace probekiln {

const std::array<float, 256> srgb_table = [] {
  std::array<float, 256> values{};
  for (int i = 0; i < 256; ++i) values[i] = linear_from_srgb(static_cast<float>(i) / 255);
  return values;
}();

namespace {

constexpr int srgb_steps = 8191;

// For each step of linear light, the byte that decodes nearest to it.
std::array<std::uint8_t, srgb_steps + 1> tabulate_srgb_bytes() {
  std::array<std::uint8_t, srgb_steps + 1> bytes{};
  for (int step = 0, byte = 0; step <= srgb_steps; ++step) {
    while (byte < 255 &&
           srgb_table[byte] + srgb_table[byte + 1] < 2.0F * static_cast<float>(step) / srgb_steps)
      ++byte;
    bytes[step] = static_cast<std::uint8_t>(byte);
  }
  return bytes;
}

// Where alpha is coverage, the colour of what is not there must not count.
Image halved(const Image& image, Encoding encoding, bool alpha_is_coverage) {
  static const auto srgb_bytes = tabulate_srgb_bytes();
  Image half{(image.width + 1) / 2, (image.height + 1) / 2};
  half.texels.resize(static_cast<std::size_t>(half.width) * half.height);
  glm::u8vec4* out = half.texels.data();
  for (int y = 0; y < half.height; ++y) {
    const glm::u8vec4* upper = &image.texels[std::size_t{2} * y * image.width];
    const glm::u8vec4* lower = upper + (2 * y + 1 < image.height ? image.width : 0);
    for (int x = 0; x < half.width; ++x, ++out) {
      const int left = 2 * x, right = std::min(left + 1, image.width - 1);
      const std::array four = {upper[left], upper[right], lower[left], lower[right]};
      // Halves round up and down by turns, so that the mean stays.
      glm::ivec4 bytes(1 + ((x ^ y) & 1));
      for (const glm::u8vec4 texel : four) bytes += texel;
      *out = bytes >> 2;
      if (encoding == Encoding::linear) continue;
      glm::vec4 sum(0);
      for (const glm::u8vec4 texel : four) {
        const float weight = alpha_is_coverage ? static_cast<float>(texel.a) + 1e-3F : 1;
        sum += glm::vec4(srgb_table[texel.r], srgb_table[texel.g], srgb_table[texel.b], 1) * weight;
      }
      const glm::ivec4 steps(sum * (srgb_steps / sum.a) + 0.5F);
      *out = {srgb_bytes[steps.r], srgb_bytes[steps.g], srgb_bytes[steps.b], out->a};
    }
  }
  return half;
}

}  // namespace

void Mipmaps::prepare() const {
  std::set<std::pair<int, Encoding>> wanted;
  for (const Material& material : scene_.materials) {
    if (material.base_color_texture) wanted.emplace(material.base_color_texture.image, Encoding::srgb);
    if (material.metallic_roughness_texture && material.has_gloss())
      wanted.emplace(material.metallic_roughness_texture.image, Encoding::linear);
  }
  const std::vector list(wanted.begin(), wanted.end());
  parallel_each(list.size(), [&](std::size_t i) { std::ignore = level(list[i].first, list[i].second, 1); });
}

const Image& Mipmaps::level(int image, Encoding encoding, int halvings) const {
  Chain& chain = chains_[2 * image + (encoding == Encoding::srgb ? 1 : 0)];
  std::call_once(chain.made, [&] {
    const bool alpha_is_coverage = std::ranges::any_of(scene_.materials, [image](const Material& material) {
      return material.alpha_mode != AlphaMode::opaque && material.base_color_texture.image == image;
    });
    std::vector<Image> levels;
    while (levels.empty() || levels.back().texels.size() > 1)
      levels.push_back(
          halved(levels.empty() ? scene_.images[image] : levels.back(), encoding, alpha_is_coverage));
    chain.levels = std::move(levels);
  });
  return chain.levels[std::min<std::size_t>(halvings, chain.levels.size()) - 1];
}

}  // namespace probekiln
