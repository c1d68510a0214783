// Light that carries a measure of its own noise.
#pragma once

#include <bit>
#include <glm/gtc/type_precision.hpp>

#include "baker/math/warps.h"

namespace probekiln {

// RGB, and in `w` a twin of the noise in their mean. Light is sampled as two independent halves. Half of
// their difference is distributed as the error of their mean is, and stays so through every sum that both
// pass through. So the twin that reaches a probe or a texel tells of all the noise on the way.
using Twinned = glm::vec4;

inline float brightness(Twinned light) {
  return (light.r + light.g + light.b) * (1.0F / 3);
}

// What light is multiplied by to give it this colour.
inline glm::vec4 tint(glm::vec3 color) {
  return {color, mean_component(color)};
}

// A sample as it counts in half 0 or half 1.
inline Twinned in_half(Twinned sample, std::uint32_t half) {
  sample.w += brightness(sample) * (half == 0 ? 1.0F : -1.0F);
  return sample;
}

// In bfloat16, which has a float's range and is good to 0.4%.
class PackedLight {
 public:
  PackedLight() = default;
  explicit PackedLight(Twinned light) : bits_((std::bit_cast<glm::uvec4>(light) + 0x8000U) >> 16U) {}

  [[nodiscard]] Twinned unpacked() const { return std::bit_cast<Twinned>(glm::uvec4(bits_) << 16U); }

 private:
  glm::u16vec4 bits_{0};
};

}  // namespace probekiln
