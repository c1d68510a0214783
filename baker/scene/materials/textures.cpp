// Texture wrapping and filtering.
#include "baker/scene/materials/textures.h"

#include <algorithm>
#include <array>
#include <bit>
#include <glm/common.hpp>

namespace probekiln {
namespace {

// Without SSE4.1, std::floor is a call. The value must fit an int.
int floor_to_int(float value) {
  const auto whole = static_cast<int>(value);
  return whole - (value < static_cast<float>(whole) ? 1 : 0);
}

// The two texels along one axis, and the weight of the second.
struct Taps {
  int first, second;
  float fraction;
};

inline Taps taps_of(float t, int size, Wrap wrap, bool nearest) {
  if (!(std::abs(t) < 1e9F)) t = 0;
  if (wrap == Wrap::repeat) {
    // Nearly every texture, so it has a way of its own with no branch.
    const float at =
        (t - static_cast<float>(floor_to_int(t))) * static_cast<float>(size) + (nearest ? 1 : 0.5F);
    const auto high = static_cast<int>(at);
    const int first = std::min(high, size) - 1;
    return {first + (size & first >> 31), high & (high - size) >> 31,
            nearest ? 0 : at - static_cast<float>(high)};
  }
  if (wrap == Wrap::mirror) {
    t = 1 - std::abs(t - 2 * static_cast<float>(floor_to_int(t / 2)) - 1);
  }
  const float at = std::clamp(t, 0.0F, 1.0F) * static_cast<float>(size) - (nearest ? 0 : 0.5F);
  const int low = floor_to_int(at), last = size - 1;
  const float fraction = nearest ? 0 : at - static_cast<float>(low);
  return {std::clamp(low, 0, last), std::min(low + 1, last), fraction};
}

}  // namespace

glm::vec4 sample_texture(const Image& image, const Texture& texture, glm::vec2 uv, Encoding encoding) {
  const Taps x = taps_of(uv.x, image.width, texture.wrap_u, texture.nearest);
  const Taps y = taps_of(uv.y, image.height, texture.wrap_v, texture.nearest);
  const glm::u8vec4* upper = &image.texels[static_cast<std::size_t>(y.first) * image.width];
  const glm::u8vec4* lower = &image.texels[static_cast<std::size_t>(y.second) * image.width];
  const auto filter = [&](auto decode) {
    return glm::mix(glm::mix(decode(upper[x.first]), decode(upper[x.second]), x.fraction),
                    glm::mix(decode(lower[x.first]), decode(lower[x.second]), x.fraction), y.fraction);
  };
  if (encoding == Encoding::linear) return filter([](glm::u8vec4 t) { return glm::vec4(t); }) * (1.0F / 255);
  return filter([](glm::u8vec4 t) { return decode_texel(t, Encoding::srgb); });
}

const Image& MeshPoint::mip_level(const Texture& texture, Encoding encoding) const {
  const Image& image = scene_.images[texture.image];
  const std::vector<glm::vec2>* set = uvs(texture);
  if (!set) return image;
  const glm::mat2 edges((*set)[corners_.y] - (*set)[corners_.x], (*set)[corners_.z] - (*set)[corners_.x]);
  const float texels = std::abs(glm::determinant(glm::mat2(texture.uv_transform)) * glm::determinant(edges)) *
                       footprint_.area * static_cast<float>(image.texels.size());
  if (!(texels >= 2)) return image;
  // A float's exponent is the whole part of its logarithm.
  const int doublings = static_cast<int>(std::bit_cast<std::uint32_t>(texels) >> 23) - 127;
  return footprint_.mipmaps->level(texture.image, encoding, (doublings + 1) / 2);
}

float MeshPoint::coverage() const {
  const Material& m = material();
  if (m.alpha_mode == AlphaMode::opaque) return 1;
  float alpha = m.base_color.a * sample(m.base_color_texture).a;
  if (!mesh_.colors.empty()) alpha *= interpolate(mesh_.colors).a;
  if (m.alpha_mode == AlphaMode::blend) return std::clamp(alpha, 0.0F, 1.0F);
  // Filtering can round a full alpha to just under 1, which a cutoff of 1 must still keep.
  return alpha * (1 + 1e-6F) >= m.alpha_cutoff ? 1 : 0;
}

glm::vec3 MeshPoint::emission() const {
  const Material& m = material();
  if (m.unlit) return glm::vec3(base_color()) * coverage();
  return m.emission * glm::vec3(sample(m.emission_texture, Encoding::srgb)) * coverage();
}

}  // namespace probekiln
