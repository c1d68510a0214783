// Packs the rectangles of lightmaps into square pages.
#pragma once

#include <span>

#include "baker/model/surfaces.h"

namespace probekiln {

struct Atlas {
  struct Place {
    std::uint32_t page;
    glm::ivec2 corner;
  };

  int side = 0;  // The least power of two at which one page is enough, or else the largest allowed.
  std::uint32_t page_count = 0;
  std::vector<Place> places;  // For each size. One of zero has no page.
};

Atlas pack_atlas(std::span<const glm::ivec2> sizes, int largest_side);

}  // namespace probekiln
