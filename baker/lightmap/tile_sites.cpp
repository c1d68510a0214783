// Trim often runs a little way into a wall and out behind it, and a wall runs on inside whatever is built
// against it, which need not be closed. Texels there are as good as buried: their light is not that of the
// part that shows.
#include "baker/lightmap/tile_sites.h"

#include <map>

#include "baker/cpu/parallel.h"
#include "baker/math/disjoint_sets.h"
#include "baker/scene/solids.h"

namespace probekiln {
namespace {

using Link = SurfaceTexel::Link;

constexpr struct {
  std::size_t tests = 8;
  std::uint32_t rays = 8, long_rays = 3;  // A room shows at least so many that are long.
  float long_ray = 0.4F;                  // In heights of the player.
  // Something is close over a texel within so many of its widths, and so many heights of the player.
  float cover_texels = 3, cover_heights = 0.05F;
} hiding;

// Texels of one chart that are joined.
struct Island {
  std::vector<std::uint32_t> texels;
  bool is_narrow = true, is_seen = false;
};

std::map<std::uint32_t, std::vector<Island>> islands_by_chart(const TileSites& tile) {
  const auto row = static_cast<std::uint32_t>(tile.size.x);
  DisjointSets joined(tile.sets.size());
  for (std::uint32_t i = 0; i < tile.sets.size(); ++i) {
    if (tile.links[i][0] == Link::joined) joined.join(i, i + 1);
    if (tile.links[i][1] == Link::joined) joined.join(i, i + row);
  }
  std::map<std::uint32_t, Island> islands;
  for (std::uint32_t i = 0; i < tile.sets.size(); ++i) {
    if (tile.sets[i].sites.empty()) continue;
    Island& island = islands[joined.find(i)];
    island.texels.push_back(i);
    if (i > row && tile.links[i] == std::array{Link::joined, Link::joined} &&
        tile.links[i - 1][0] == Link::joined && tile.links[i - row][1] == Link::joined)
      island.is_narrow = false;
  }
  std::map<std::uint32_t, std::vector<Island>> charts;
  for (auto& [first, island] : islands) charts[tile.sets[first].chart].push_back(std::move(island));
  return charts;
}

bool is_in_a_room(const TracedScene& scene, const Audience& audience, const Site& site) {
  std::uint32_t long_rays = 0;
  for (std::uint32_t i = 0; i < hiding.rays; ++i) {
    const glm::vec3 direction = Frame(site.face_normal).to_world(sample_cosine(Sampler(0, i).next2()));
    long_rays +=
        is_in_view(scene, site.origin, site.origin + direction * (hiding.long_ray * audience.height)) ? 1 : 0;
  }
  return long_rays >= hiding.long_rays;
}

// As behind a picture. Its darkness would be taken for that of a room beyond a wall.
bool is_covered(const TracedScene& scene, const Audience& audience, const SiteSet& set) {
  const float reach = std::min(hiding.cover_texels * set.width, hiding.cover_heights * audience.height);
  const Site& site = set.sites[0];
  return first_contact(scene, site.origin, site.face_normal, reach) &&
         !is_in_plain_sight(scene, audience, site.origin, site.face_normal);
}

// A room that no eye is in keeps its own light.
void bury_hidden_islands(const TracedScene& scene, const Audience& audience, TileSites& tile) {
  const auto passes = [&](const Island& island, auto test) {
    for (std::size_t i = 0; i < island.texels.size(); i += 1 + island.texels.size() / hiding.tests) {
      if (test(tile.sets[island.texels[i]].sites[0])) return true;
    }
    return false;
  };
  for (auto& [chart, islands] : islands_by_chart(tile)) {
    if (islands.size() < 2) continue;
    for (Island& island : islands)
      island.is_seen = passes(island, [&](const Site& site) {
        return is_in_sight(scene, audience, site.origin, site.face_normal) &&
               !(island.is_narrow && is_mostly_dark(scene, {site.origin, site.face_normal, 0, true}));
      });
    if (std::ranges::none_of(islands, &Island::is_seen)) continue;
    for (const Island& island : islands) {
      if (island.is_seen || (!island.is_narrow && passes(island, [&](const Site& site) {
            return is_in_a_room(scene, audience, site);
          })))
        continue;
      for (const std::uint32_t texel : island.texels) tile.sets[texel].sites.clear();
    }
  }
}

}  // namespace

TileSites find_tile_sites(const TracedScene& scene, const Audience& audience,
                          std::span<const MappedTriangle> triangles, glm::ivec2 corner, glm::ivec2 extent) {
  const glm::ivec2 size = extent + 2 * TileSites::rim;
  TileSites tile{size, texel_sites(scene, audience, triangles, corner - TileSites::rim, size)};
  parallel_each(audience.eyes.empty() ? 0 : tile.sets.size(), [&](std::size_t i) {
    SiteSet& set = tile.sets[i];
    if (set.is_seen && !set.sites.empty() && is_covered(scene, audience, set)) set.sites.clear();
  });
  tile.links.resize(tile.sets.size());
  parallel_each(size.y, [&](std::size_t y) {
    for (std::size_t i = y * size.x, end = i + size.x; i < end; ++i) {
      if (i + 1 < end) tile.links[i][0] = link_between(scene, tile.sets[i], tile.sets[i + 1]);
      if (i + size.x < tile.sets.size())
        tile.links[i][1] = link_between(scene, tile.sets[i], tile.sets[i + size.x]);
    }
  });
  if (!audience.eyes.empty()) bury_hidden_islands(scene, audience, tile);
  return tile;
}

}  // namespace probekiln
