// Shelves, the tallest rectangles first.
#include "formats/files/atlas.h"

#include <algorithm>
#include <numeric>

#include "runtime/conventions/file_layout.h"

namespace probekiln {
namespace {

Atlas shelve(std::span<const glm::ivec2> sizes, std::span<const std::size_t> order, int side) {
  Atlas atlas{side, 0, std::vector<Atlas::Place>(sizes.size(), {layout::no_page, {}})};
  glm::ivec2 next(0);
  int shelf = 0;
  for (const std::size_t i : order) {
    if (sizes[i].x == 0) continue;
    if (next.x + sizes[i].x > side) next = {0, next.y + shelf};
    if (atlas.page_count == 0 || next.y + sizes[i].y > side) {
      ++atlas.page_count;
      next = {0, 0};
    }
    if (next.x == 0) shelf = sizes[i].y;
    atlas.places[i] = {atlas.page_count - 1, next};
    next.x += sizes[i].x;
  }
  return atlas;
}

}  // namespace

Atlas pack_atlas(std::span<const glm::ivec2> sizes, int largest_side) {
  std::vector<std::size_t> order(sizes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return sizes[i].y; });
  int side = 4;
  for (const glm::ivec2 size : sizes) {
    while (side < std::max(size.x, size.y)) side *= 2;
  }
  for (;; side *= 2) {
    Atlas atlas = shelve(sizes, order, side);
    if (atlas.page_count <= 1 || side >= largest_side) return atlas;
  }
}

}  // namespace probekiln
