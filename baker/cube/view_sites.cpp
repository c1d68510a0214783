// Sends a ray through the middle of each texel, and clusters what they see.
#include "baker/cube/view_sites.h"

#include <numeric>

#include "baker/cpu/parallel.h"

namespace probekiln {

ViewSites::ViewSites(const Sight& sight, int size, std::uint64_t key, const Progress& progress)
    : tiers(1),
      sharp_light(cube::texel_index(cube::face_count, 0, 0, size)),
      rows_(std::size_t{cube::face_count} * size) {
  CubeTier& tier = tiers[0];
  tier.size = size;
  tier.starts.resize(sharp_light.size() + 1);
  std::vector<std::vector<Cluster>> clusters(rows_.size());
  parallel_each(rows_.size(), [&](std::size_t row) {
    progress.check();
    rows_[row].reserve(size + size / 8);
    std::size_t texel = row * size;
    const Sight::Visit add = [&](const Sighting& seen) {
      rows_[row].push_back({seen.surface.above(), seen.surface.normal, seen.bsdf.only_gloss(),
                            mean_component(seen.diffuse), mean_component(seen.gloss)});
      clusters[row].push_back({seen.surface.position, seen.width, seen.bsdf.normal(), seen.roughness});
      ++tier.starts[texel + 1];
    };
    for (int left = 0; left < size; left += packet_size) {
      Packet<Sampler> samplers;
      VectorPacket<3> rays;
      for (int i = 0; i < packet_size; ++i) {
        samplers[i] = {hash(key, row), static_cast<std::uint32_t>(left + i)};
        const glm::vec2 at = glm::vec2(left + i, row % size) + 0.5F;
        rays.set(i, cube_direction(static_cast<int>(row / size), at, size));
      }
      const HitPacket hits = sight.look(rays);
      for (int i = 0; i < packet_size; ++i, ++texel)
        sharp_light[texel] = mean_component(sight.follow(rays[i], hits[i], samplers[i], 1, add));
    }
  });
  std::partial_sum(tier.starts.begin(), tier.starts.end(), tier.starts.begin());
  tier.clusters.resize(tier.starts.back());
  sites_.resize(tier.starts.back());
  parallel_each(rows_.size(), [&](std::size_t row) {
    const std::uint32_t first = tier.starts[row * size];
    std::ranges::copy(clusters[row], tier.clusters.begin() + first);
    for (std::size_t i = 0; i < rows_[row].size(); ++i) sites_[first + i] = &rows_[row][i];
  });
  grow_tiers(tiers);
}

}  // namespace probekiln
