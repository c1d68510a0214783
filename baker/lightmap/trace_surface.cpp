// Finds a part's sites, and lights them in groups of neighbours.
#include <map>

#include "baker/cpu/parallel.h"
#include "baker/lightmap/bake_surface.h"
#include "baker/lightmap/light_sites.h"
#include "baker/lightmap/tile_sites.h"

namespace probekiln {
namespace {

using Link = SurfaceTexel::Link;

constexpr struct {
  int side = 16;
  std::size_t most_vertices = 256;
  // A vertex is joined to the nearest few of those just before it, if they are within so many texels.
  std::size_t vertices_searched = 48, vertex_links = 3;
  float longest_link = 2;
} grouping;

struct SitedPart {
  SurfacePart part;
  std::vector<SiteSet> sets;  // For each of its texels.
  std::vector<SiteGroup> groups;
};

SitedPart start_tile(const TracedScene& scene, const SurfaceJob& job, const SurfaceMesh& mesh,
                     std::size_t index) {
  const glm::ivec2 corner = job.spec.corner(index), extent = job.spec.extent(index);
  const std::vector<MappedTriangle> triangles = mesh.triangles_of(index);
  TileSites tile = find_tile_sites(scene, job.audience, triangles, corner, extent);
  SitedPart sited{{.edges = chart_edges(scene, triangles, corner, extent)}};
  std::map<std::array<std::uint32_t, 3>, SiteGroup> groups;
  std::map<std::uint32_t, float> chart_texels;
  for (int i = 0; i < extent.x * extent.y; ++i) {
    const glm::uvec2 place(i % extent.x, i / extent.x);
    SiteSet& set = tile.sets[tile.at(place)];
    if (set.use == SiteSet::Use::none) continue;
    SiteGroup& group = groups[{set.chart, place.y / grouping.side, place.x / grouping.side}];
    group.is_parted |= (set.use == SiteSet::Use::surface && set.sites.empty()) ||
                       std::ranges::count(tile.links[tile.at(place)], Link::walled) > 0;
    if (!set.sites.empty()) {
      group.members.push_back(static_cast<std::uint32_t>(sited.sets.size()));
      ++chart_texels[set.chart];
    }
    sited.sets.push_back(std::move(set));
    sited.part.texels.push_back({.place = corner + glm::ivec2(place), .links = tile.links[tile.at(place)]});
  }
  for (auto& [key, group] : groups) {
    group.support = chart_texels[key[0]];
    if (!group.members.empty()) sited.groups.push_back(std::move(group));
  }
  return sited;
}

void join_vertices(const TracedScene& scene, float texel_width, SitedPart& sited) {
  const std::vector<SiteSet>& sets = sited.sets;
  for (std::uint32_t i = 0; i < sets.size(); ++i) {
    std::vector<std::pair<float, std::uint32_t>> near;
    for (std::uint32_t back = 1; back <= i && back <= grouping.vertices_searched && !sets[i].sites.empty();
         ++back) {
      const std::uint32_t other = i - back;
      const float distance = sets[other].sites.empty()
                                 ? infinity
                                 : glm::distance(sets[i].sites[0].origin, sets[other].sites[0].origin);
      if (distance < grouping.longest_link * texel_width) near.emplace_back(distance, other);
    }
    std::ranges::sort(near);
    for (std::size_t k = 0, links = 0;
         k < std::min(near.size(), 3 * grouping.vertex_links) && links < grouping.vertex_links; ++k) {
      if (link_between(scene, sets[i], sets[near[k].second]) != Link::joined) continue;
      sited.part.neighbours.emplace_back(i, near[k].second);
      ++links;
    }
  }
}

SitedPart start_vertices(const TracedScene& scene, const SurfaceJob& job, const SurfaceMesh& mesh,
                         std::size_t index) {
  const std::span<const VertexFan> fans = mesh.fans_of(index);
  SitedPart sited{{std::vector<SurfaceTexel>(fans.size())}, vertex_sites(scene, job.audience, fans)};
  join_vertices(scene, job.spec.texel_width, sited);
  std::vector<bool> is_joined(fans.size());
  for (const glm::uvec2 pair : sited.part.neighbours) is_joined[pair.x] = is_joined[pair.y] = true;
  for (std::uint32_t i = 0; i < fans.size(); ++i) {
    for (const glm::uvec2 vertex : fans[i].vertices) sited.part.vertex_slots.emplace_back(vertex, i);
    if (sited.sets[i].sites.empty()) continue;
    if (sited.groups.empty() || fans[sited.groups.back().members[0]].group != fans[i].group ||
        sited.groups.back().members.size() == grouping.most_vertices)
      sited.groups.emplace_back();
    sited.groups.back().members.push_back(i);
    sited.groups.back().support += is_joined[i] ? 0.5F : 0;
  }
  return sited;
}

}  // namespace

SurfacePart trace_surface_part(const PathTracer& tracer, const SurfaceJob& job, const SurfaceMesh& mesh,
                               std::size_t index, const TraceSettings& settings, const Progress& progress,
                               std::span<const OpenDoor> doors, const Shadowmask& shadowmask) {
  progress.check();
  SitedPart sited = (job.spec.is_mapped() ? start_tile : start_vertices)(tracer.scene(), job, mesh, index);
  SurfacePart& part = sited.part;
  for (std::size_t i = 0; i < sited.sets.size(); ++i) {
    using State = SurfaceTexel::State;
    const SiteSet& set = sited.sets[i];
    part.texels[i].chart = set.chart;
    part.texels[i].state = !set.sites.empty()                 ? State::lit
                           : set.use == SiteSet::Use::surface ? State::buried
                                                              : State::gutter;
  }
  std::vector<std::uint64_t> paths(sited.groups.size());
  std::vector<std::vector<PartChange>> changes(paths.size());
  // A leaf's own lightmap is of its shut pose.
  if (tracer.scene().geometry.parts()[job.spec.instances[0]].leaf >= 0) doors = {};
  const SiteJob of_sites{tracer, job.spec, settings, progress};
  parallel_each(paths.size(), [&](std::size_t i) {
    SiteGroup& group = sited.groups[i];
    if (settings.method == Method::reference) group.support = 1;
    group.is_seen =
        job.audience.eyes.empty() ||
        std::ranges::any_of(group.members, [&](std::uint32_t member) { return sited.sets[member].is_seen; });
    paths[i] = light_sites(of_sites, sited.sets, group, part.texels);
    if (job.spec.has_irradiance && !(doors.empty() && shadowmask.empty()))
      changes[i] = trace_site_changes(of_sites, doors, shadowmask, sited.sets, group, part.texels);
  });
  for (const std::uint64_t some : paths) part.paths += some;
  for (std::vector<PartChange>& some : changes) std::ranges::move(some, std::back_inserter(part.changes));
  progress.advance(1);
  return std::move(part);
}

}  // namespace probekiln
