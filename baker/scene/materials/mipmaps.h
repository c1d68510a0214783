// Images at halved sizes, so that one look-up gives the mean of many texels (Williams, "Pyramidal
// Parametrics", 1983).
#pragma once

#include <array>
#include <mutex>

#include "scenes/model/scene.h"

namespace probekiln {

enum class Encoding { linear, srgb };

extern const std::array<float, 256> srgb_table;

// Alpha is always linear.
inline glm::vec4 decode_texel(glm::u8vec4 texel, Encoding encoding) {
  if (encoding == Encoding::linear) return glm::vec4(texel) * (1.0F / 255);
  return {srgb_table[texel.r], srgb_table[texel.g], srgb_table[texel.b],
          static_cast<float>(texel.a) * (1.0F / 255)};
}

// Each image's are made when they are first read.
class Mipmaps {
 public:
  // The scene must outlive this.
  explicit Mipmaps(const Scene& scene) : scene_(scene), chains_(2 * scene.images.size()) {}

  // Makes those that most materials read, on all threads.
  void prepare() const;

  // The image halved so many times, which is at least once, or down to one texel.
  [[nodiscard]] const Image& level(int image, Encoding encoding, int halvings) const;

 private:
  struct Chain {
    std::once_flag made;
    std::vector<Image> levels;
  };

  const Scene& scene_;
  mutable std::vector<Chain> chains_;
};

}  // namespace probekiln
