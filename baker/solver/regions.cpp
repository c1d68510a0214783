// A region is the patches of a box of cells that face the same side of it.
#include "baker/solver/regions.h"

#include "baker/cpu/parallel.h"

namespace probekiln {
namespace {

// Regions that are near each other are mostly near in this order too, and so read the same memory.
std::uint64_t region_key(const PatchMap& map, std::uint32_t patch) {
  const glm::u64vec3 box =
      (glm::i64vec3(map.shape(patch).cell) + (std::int64_t{1} << 32)) / std::int64_t{region_cells};
  std::uint64_t key = map.shape(patch).size.step + 512;
  for (int bit = 15; bit >= 0; --bit)
    key = key << 3 | (box.x >> bit & 1) << 2 | (box.z >> bit & 1) << 1 | (box.y >> bit & 1);
  const glm::vec3 normal = map.patch(patch).normal;
  const int axis = major_axis(normal);
  return key << 3 | 2 * axis | (normal[axis] < 0 ? 1 : 0);
}

}  // namespace

std::vector<PatchRegion> sort_into_regions(PatchMap& map) {
  std::vector<std::pair<std::uint64_t, std::uint32_t>> keys(map.count());
  parallel_each(keys.size(), [&](std::size_t i) { keys[i] = {region_key(map, i), i}; });
  parallel_sort(keys);
  std::vector<std::uint32_t> order;
  std::vector<PatchRegion> regions;
  for (std::uint32_t i = 0; i < keys.size(); ++i) {
    order.push_back(keys[i].second);
    if (i == 0 || keys[i].first != keys[i - 1].first)
      regions.push_back({i, i, static_cast<int>(keys[i].first % 8 / 2)});
    ++regions.back().end;
  }
  map.reorder(order);
  return regions;
}

}  // namespace probekiln
