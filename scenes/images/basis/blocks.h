// Images that are stored in blocks of 4 x 4 texels.
#pragma once

#include <array>

#include "scenes/model/image.h"

namespace probekiln::basis {

using Block = std::array<glm::u8vec4, 16>;

inline glm::ivec2 blocks_in(glm::ivec2 size) {
  return (size + 3) / 4;
}

// Calls next(column, row) for each Block in turn. The image grows as they come, so that a short file cannot
// claim much memory.
template <typename Next>
Image join_blocks(glm::ivec2 size, Next next) {
  Image image{size.x, size.y};
  for (int row = 0; row < blocks_in(size).y; ++row) {
    image.texels.resize(static_cast<std::size_t>(size.x) * std::min(4 * row + 4, size.y));
    for (int column = 0; column < blocks_in(size).x; ++column) {
      const Block block = next(column, row);
      for (int i = 0; i < 16; ++i) {
        const int x = 4 * column + i % 4, y = 4 * row + i / 4;
        if (x < size.x && y < size.y) image.texels[static_cast<std::size_t>(y) * size.x + x] = block[i];
      }
    }
  }
  image.texels.shrink_to_fit();
  return image;
}

}  // namespace probekiln::basis
