// The points of a surface at which a texel or a vertex is lit.
#pragma once

#include "baker/lightmap/surface_mesh.h"

namespace probekiln {

struct Site {
  glm::vec3 origin;  // Just off the surface.
  glm::vec3 face_normal, normal;
  glm::vec3 bulge;  // From there to the curved surface that the vertex normals imply.

  // For light at this cosine. Shadows keep their places, but for those of the surface's own facets.
  [[nodiscard]] glm::vec3 shadow_origin(float cosine) const {
    return origin + bulge * std::clamp(2 - 2.5F * cosine, 0.0F, 1.0F);
  }
};

// Points that are under a wall, or in any other solid, are left out. The rest are on one side of any wall.
struct SiteSet {
  enum class Use : std::uint8_t { none, gutter, surface };

  std::vector<Site> sites;
  std::uint32_t chart = 0;
  Use use = Use::none;
  bool is_seen = true;
  float width = 0;  // Of what it stands for.
};

// Whether few random walks from it come to any light. In a void behind the walls, some find a crack.
bool is_mostly_dark(const TracedScene& scene, const SurfacePoint& surface);

// For the texels from `corner` on, in rows. One that only filtering reaches takes the nearest point.
std::vector<SiteSet> texel_sites(const TracedScene& scene, const Audience& audience,
                                 std::span<const MappedTriangle> triangles, glm::ivec2 corner,
                                 glm::ivec2 extent);

// Each stands for the surface near its vertex.
std::vector<SiteSet> vertex_sites(const TracedScene& scene, const Audience& audience,
                                  std::span<const VertexFan> fans);

SurfaceTexel::Link link_between(const TracedScene& scene, const SiteSet& a, const SiteSet& b);

// Those whose middles are in the tile.
std::vector<ChartEdge> chart_edges(const TracedScene& scene, std::span<const MappedTriangle> triangles,
                                   glm::ivec2 corner, glm::ivec2 extent);

}  // namespace probekiln
