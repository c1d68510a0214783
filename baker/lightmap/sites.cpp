// As for probes, a point is buried only when two signs agree: it sees back faces, and finds no light.
#include "baker/lightmap/sites.h"

#include "baker/cpu/parallel.h"
#include "baker/scene/solids.h"

namespace probekiln {
namespace {

constexpr struct {
  std::uint32_t test_rays = 8, buried_back_faces = 3, light_walks = 2, sites_a_vertex = 12;
  std::uint32_t room_rays = 24, far_fronts = 2;
  float far_heights = 0.5F, far_texels = 6;  // Of the player, or else of the surface.
  float corner_texels = 2.2F, floor_cosine = 0.7F;
  std::uint32_t walks = 8, lit_walks = 4;
  int sites_across = 3;
  // Of a texel. A narrower gap, as under furniture that just clears the floor, is as good as a solid.
  float crack_fraction = 0.125F;
  // In texels: how far a point on a chart's edge is drawn in, clear of the wall that may stand there.
  float edge_inset = 0.03F;
  float decal_height = 0.5F, lowest_wall = 1.5F;  // In texels.
  int most_decals = 4;
  float alike_normals = 0.8F;
} probing;

// Whether at least `needed` of so many walks from a surface find light.
bool enough_find_light(const TracedScene& scene, const SurfacePoint& surface, std::uint32_t seed,
                       std::uint32_t walks, std::uint32_t needed) {
  std::uint32_t found = 0;
  for (std::uint32_t walk = 0; walk < walks && found < needed; ++walk) {
    Sampler sampler(hash(seed, glm::dvec3(surface.position)), walk);
    found += finds_light(scene, surface, sampler) ? 1 : 0;
  }
  return found >= needed;
}

bool is_in_the_dark(const TracedScene& scene, const SurfacePoint& surface) {
  return !enough_find_light(scene, surface, 0, probing.light_walks, 1);
}

// The median distance to what a surface faces. The sky counts as a quarter of the level away.
float room_before(const TracedScene& scene, const SurfacePoint& surface) {
  std::array<float, 5> distances{};
  for (std::uint32_t i = 0; i < distances.size(); ++i) {
    const auto contact = first_contact(scene, surface.above(),
                                       Frame(surface.normal).to_world(sample_cosine(Sampler(0, i).next2())));
    distances[i] = contact ? contact->distance : glm::length(scene.geometry.bounds().size()) / 4;
  }
  std::ranges::sort(distances);
  return distances[2];
}

// A double-sided mesh may be wound inside out, with its front shut in a solid and its back facing a room. The
// wall of a dark room is too, so the solid must be the narrower, or what the back faces be inside out too.
bool is_inside_out(const TracedScene& scene, std::uint32_t instance, std::uint32_t triangle) {
  if (!scene.geometry.parts()[instance].material->double_sided) return false;
  for (const glm::vec2 weights : {glm::vec2(0.2F, 0.2F), {0.6F, 0.2F}, {0.2F, 0.6F}}) {
    if (!is_in_the_dark(scene, scene.geometry.front_at({instance, triangle, weights}))) return false;
  }
  const SurfacePoint front = scene.geometry.front_at({instance, triangle, glm::vec2(1.0F / 3)}),
                     back = front.other_side();
  const auto behind = first_contact(scene, back.above(), back.normal);
  return ((behind && !behind->surface.is_front) || room_before(scene, front) < room_before(scene, back)) &&
         !is_in_the_dark(scene, back);
}

// As a dark room's floor does beside the back of a wall of one sheet. The inside of a solid does not.
bool sees_far_fronts(const TracedScene& scene, const SurfacePoint& surface, float far) {
  std::uint32_t found = 0;
  for (std::uint32_t i = 0; i < probing.room_rays && found < probing.far_fronts; ++i) {
    const auto contact = first_contact(scene, surface.above(),
                                       Frame(surface.normal).to_world(sample_cosine(Sampler(1, i).next2())));
    found += contact && contact->distance > far && contact->surface.is_front == surface.is_front ? 1 : 0;
  }
  return found == probing.far_fronts;
}

// `width` is that of its texel.
bool is_buried(const TracedScene& scene, const Audience& audience, const Hit& hit,
               const SurfacePoint& surface, float width) {
  std::uint32_t backs = 0;
  bool is_at_a_back = false;
  for (std::uint32_t i = 0; i < probing.test_rays; ++i) {
    const auto contact = first_contact(scene, surface.above(),
                                       Frame(surface.normal).to_world(sample_cosine(Sampler(0, i).next2())));
    if (!contact) return false;
    if (contact->surface.is_front == surface.is_front) continue;
    ++backs;
    is_at_a_back |= glm::dot(surface.position - contact->surface.position, contact->surface.normal) <
                    probing.corner_texels * width;
  }
  if (backs < probing.buried_back_faces) return false;
  // Double-sided walls often run through each other into an unlit void, whose darkness would show in the
  // corner.
  if (is_at_a_back && scene.geometry.parts()[hit.part].material->double_sided &&
      surface.normal.y < probing.floor_cosine && is_mostly_dark(scene, surface))
    return true;
  const float far = audience.height > 0 ? probing.far_heights * audience.height : probing.far_texels * width;
  return (backs == probing.test_rays || !sees_far_fronts(scene, surface, far)) &&
         is_in_the_dark(scene, surface);
}

bool is_lit_behind(const TracedScene& scene, const PartTriangle& triangle, Side side) {
  return side == Side::unseen ? is_inside_out(scene, triangle.instance, triangle.triangle)
                              : side == Side::back;
}

struct Candidate {
  Hit hit;
  bool is_back = false;
  float width = 0;         // Of what it stands for, in the world.
  bool is_center = false;  // Of a texel. It comes first.
};

// The bulge is that of Hanika, "Hacking the Shadow Terminator", 2021.
Site site_at(const TracedScene& scene, const Hit& hit, const SurfacePoint& surface) {
  Site site{surface.above(), surface.normal, surface.normal, glm::vec3(0)};
  const Part& part = scene.geometry.parts()[hit.part];
  if (part.mesh->normals.empty()) return site;
  const std::array<glm::vec3, 3> corners = part.corners(hit.triangle);
  const glm::vec3 weights(1 - hit.weights.x - hit.weights.y, hit.weights);
  glm::vec3 smooth(0);
  for (int i = 0; i < 3; ++i) {
    glm::vec3 normal = part.normal_transform * part.mesh->normals[part.mesh->triangles[hit.triangle][i]];
    if (!(glm::length(normal) > 1e-12F)) continue;
    normal = glm::normalize(normal) * std::copysign(1.0F, glm::dot(normal, surface.normal));
    smooth += normal * weights[i];
    site.bulge += normal * (weights[i] * std::max(glm::dot(corners[i] - surface.position, normal), 0.0F));
  }
  if (glm::length(smooth) > 1e-6F) site.normal = glm::normalize(smooth);
  if (glm::length(site.bulge) < surface.clearance ||
      !is_in_view(scene, site.origin, site.origin + site.bulge))
    site.bulge = glm::vec3(0);
  return site;
}

// What shows through a decal has the light that falls on the decal.
void rise_through_decals(const TracedScene& scene, float width, SurfacePoint& surface) {
  if (!scene.has_translucency()) return;
  const float own = surface.clearance;
  for (int layer = 0; layer < probing.most_decals; ++layer) {
    const auto decal =
        first_contact(scene, surface.above(), surface.normal, probing.decal_height * width, mask::shadowing);
    if (!decal || (decal->material->alpha_mode != AlphaMode::blend) ||
        glm::dot(decal->surface.normal, surface.normal) > -0.99F)
      return;
    surface.clearance += decal->distance + std::max(own, decal->surface.clearance);
  }
}

// Points that see one another share one test, and one such group is kept: the one with the texel's center, or
// else the largest, of those in sight if any is.
std::vector<Site> open_sites(const TracedScene& scene, const Audience& audience,
                             std::span<const Candidate> candidates) {
  struct Group {
    glm::vec3 eye;
    bool is_buried, has_center;
    std::vector<Site> sites;
  };
  std::vector<Group> groups;
  for (const auto& [hit, is_back, width, is_center] : candidates) {
    SurfacePoint surface = is_back ? scene.geometry.front_at(hit).other_side() : scene.geometry.front_at(hit);
    surface.clearance *= 4;  // Past another surface that lies in the same plane.
    rise_through_decals(scene, width, surface);
    const float gap = probing.crack_fraction * width;
    if (first_contact(scene, surface.above(), surface.normal, gap)) continue;
    const glm::vec3 eye = surface.above() + surface.normal * gap;
    auto group =
        std::ranges::find_if(groups, [&](const Group& other) { return is_in_view(scene, other.eye, eye); });
    if (group == groups.end())
      group = groups.insert(group, {eye, is_buried(scene, audience, hit, surface, width), is_center});
    if (!group->is_buried) group->sites.push_back(site_at(scene, hit, surface));
  }
  std::erase_if(groups, [](const Group& group) { return group.is_buried; });
  if (groups.empty()) return {};
  std::ranges::stable_sort(groups, std::greater(), [](const Group& group) {
    return std::pair(group.has_center, group.sites.size());
  });
  const auto seen = std::ranges::find_if(groups, [&](const Group& group) {
    return groups.size() == 1 || is_in_sight(scene, audience, group.eye, group.sites[0].face_normal);
  });
  return std::move((seen == groups.end() ? groups.begin() : seen)->sites);
}

float texel_width(const TracedScene& scene, const MappedTriangle& triangle) {
  return std::sqrt(scene.geometry.parts()[triangle.instance].area(triangle.triangle) / triangle.uv.area());
}

}  // namespace

bool is_mostly_dark(const TracedScene& scene, const SurfacePoint& surface) {
  return !enough_find_light(scene, surface, 1, probing.walks, probing.lit_walks);
}

std::vector<SiteSet> texel_sites(const TracedScene& scene, const Audience& audience,
                                 std::span<const MappedTriangle> triangles, glm::ivec2 corner,
                                 glm::ivec2 extent) {
  struct Claim {
    std::vector<Candidate> covered;
    Candidate nearest;
    float distance = infinity;
  };
  std::vector<Claim> claims(static_cast<std::size_t>(extent.x) * extent.y);
  std::vector<SiteSet> sets(claims.size());
  const auto index_of = [&](glm::ivec2 texel) {
    return static_cast<std::size_t>(texel.y - corner.y) * extent.x + texel.x - corner.x;
  };
  for (const MappedTriangle& triangle : triangles) {
    const UvTriangle& uv = triangle.uv;
    uv.moved(glm::vec2(0.5F)).each_texel(corner / 2, (corner + extent + 1) / 2, [&](glm::ivec2 cell) {
      for (int i = 0; i < 4; ++i) {
        SiteSet& set = sets[index_of(glm::min(2 * cell + glm::ivec2(i % 2, i / 2), corner + extent - 1))];
        if (set.use == SiteSet::Use::none) set = {{}, triangle.chart, SiteSet::Use::gutter};
      }
    });
    std::optional<bool> is_back;
    const float width = texel_width(scene, triangle);
    uv.each_texel(corner, corner + extent, [&](glm::ivec2 texel) {
      if (!is_back) is_back = is_lit_behind(scene, triangle, triangle.side);
      Claim& claim = claims[index_of(texel)];
      for (int i = 0; i < probing.sites_across * probing.sites_across; ++i) {
        // Askew, so that no two are in line with an upright edge, and the mean is still the centre.
        const glm::vec2 step(glm::ivec2(i % probing.sites_across, i / probing.sites_across) - 1);
        const glm::vec2 weights =
            uv.weights_at(glm::vec2(texel) + 0.5F + step / 3.0F + glm::vec2(step.y, -step.x) / 9.0F);
        const bool is_center = step == glm::vec2(0);
        if (weights.x >= 1e-5F && weights.y >= 1e-5F && weights.x + weights.y <= 1 - 1e-5F &&
            claim.covered.size() < 16)
          claim.covered.insert(is_center ? claim.covered.begin() : claim.covered.end(),
                               {{triangle.instance, triangle.triangle, weights}, *is_back, width, is_center});
      }
      const glm::vec2 center = glm::vec2(texel) + 0.5F, nearest = uv.nearest_to(center);
      if (!(glm::distance(nearest, center) < claim.distance)) return;
      claim.distance = glm::distance(nearest, center);
      const glm::vec2 inside =
          glm::mix(nearest, uv.middle(),
                   std::min(probing.edge_inset / (glm::distance(nearest, uv.middle()) + 1e-9F), 1.0F));
      claim.nearest = {{triangle.instance, triangle.triangle, glm::clamp(uv.weights_at(inside), 0.0F, 1.0F)},
                       *is_back,
                       width};
      sets[index_of(texel)] = {
          {}, triangle.chart, SiteSet::Use::surface, triangle.side != Side::unseen, width};
    });
  }
  parallel_each(claims.size(), [&](std::size_t i) {
    if (sets[i].use != SiteSet::Use::surface) return;
    if (claims[i].covered.empty()) claims[i].covered = {claims[i].nearest};
    sets[i].sites = open_sites(scene, audience, claims[i].covered);
  });
  return sets;
}

std::vector<SiteSet> vertex_sites(const TracedScene& scene, const Audience& audience,
                                  std::span<const VertexFan> fans) {
  std::vector<SiteSet> sets(fans.size());
  parallel_each(sets.size(), [&](std::size_t i) {
    const std::vector<MeshCorner>& corners = fans[i].corners;
    std::vector<double> areas;
    areas.reserve(corners.size());
    for (const MeshCorner& corner : corners)
      areas.push_back(scene.geometry.parts()[corner.instance].area(corner.triangle));
    const Distribution by_area(areas);
    std::vector<std::optional<bool>> are_back(corners.size());
    std::vector<Candidate> candidates;
    for (std::uint32_t k = 0; k < probing.sites_a_vertex && !by_area.empty(); ++k) {
      const std::size_t pick = by_area.pick((static_cast<float>(k) + 0.5F) / probing.sites_a_vertex).index;
      const MeshCorner& corner = corners[pick];
      const glm::vec2 away = sample_triangle(Sampler(0, k).next2()) * 0.5F + 0.005F;
      glm::vec3 weights;
      for (int c = 0; c < 3; ++c)
        weights[(corner.corner + c) % 3] = c == 0 ? 1 - away.x - away.y : away[c - 1];
      std::optional<bool>& is_back = are_back[pick];
      if (!is_back) is_back = is_lit_behind(scene, corner, fans[i].side);
      candidates.push_back({{corner.instance, corner.triangle, {weights.y, weights.z}},
                            *is_back,
                            static_cast<float>(std::sqrt(areas[pick])) / 8});
    }
    sets[i] = {open_sites(scene, audience, candidates), 0, SiteSet::Use::surface,
               fans[i].side != Side::unseen, static_cast<float>(std::sqrt(by_area.total() / 3))};
  });
  return sets;
}

// Something low, such as a cable, parts them but is no wall.
SurfaceTexel::Link link_between(const TracedScene& scene, const SiteSet& a, const SiteSet& b) {
  using Link = SurfaceTexel::Link;
  if (a.sites.empty() || b.sites.empty() || a.chart != b.chart) return Link::apart;
  const Site &from = a.sites[0], &to = b.sites[0];
  if (glm::dot(from.normal, to.normal) < probing.alike_normals) return Link::apart;
  const auto is_clear = [&](float lift) {
    return is_in_view(scene, from.origin + from.face_normal * lift, to.origin + to.face_normal * lift);
  };
  if (is_clear(glm::distance(from.origin, to.origin) / 4)) return Link::joined;
  return is_clear(probing.lowest_wall * a.width) ? Link::apart : Link::walled;
}

std::vector<ChartEdge> chart_edges(const TracedScene& scene, std::span<const MappedTriangle> triangles,
                                   glm::ivec2 corner, glm::ivec2 extent) {
  std::vector<ChartEdge> edges;
  for (const MappedTriangle& triangle : triangles) {
    std::optional<bool> is_back;
    const std::array<glm::vec3, 3> corners =
        scene.geometry.parts()[triangle.instance].corners(triangle.triangle);
    const float width = texel_width(scene, triangle);
    for (int from = 0; from < 3 && width > 0; ++from) {
      const int to = (from + 1) % 3;
      const glm::vec2 start = triangle.uv.corners[from], end = triangle.uv.corners[to];
      const float pieces = triangle.is_outline[from] ? std::ceil(glm::distance(start, end)) : 0;
      for (int piece = 0; piece < static_cast<int>(pieces); ++piece) {
        const float first = static_cast<float>(piece) / pieces, last = first + 1 / pieces,
                    middle = (first + last) / 2;
        const glm::ivec2 texel = glm::ivec2(glm::mix(start, end, middle)) - corner;
        if (texel != glm::clamp(texel, glm::ivec2(0), extent - 1)) continue;
        if (!is_back) is_back = is_lit_behind(scene, triangle, triangle.side);
        glm::vec3 weights(0);
        weights[from] = 1 - middle;
        weights[to] = middle;
        const Hit hit{triangle.instance, triangle.triangle, {weights.y, weights.z}};
        const Site site = site_at(
            scene, hit, *is_back ? scene.geometry.front_at(hit).other_side() : scene.geometry.front_at(hit));
        const glm::vec3 inward =
            glm::normalize(glm::cross(site.face_normal, corners[to] - corners[from])) * (width / 4);
        const glm::vec3 above = site.origin + site.face_normal * (width / 4);
        if (!is_in_view(scene, above + inward, above - inward)) continue;
        const bool is_left = glm::dot(inward, corners[(from + 2) % 3] - corners[from]) > 0;
        const float a = is_left ? first : last, b = is_left ? last : first;
        edges.push_back({{glm::mix(corners[from], corners[to], a), glm::mix(corners[from], corners[to], b)},
                         {glm::mix(start, end, a), glm::mix(start, end, b)},
                         site.normal,
                         width});
      }
    }
  }
  return edges;
}

}  // namespace probekiln
