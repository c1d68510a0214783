// From traced texels to pages that bilinear filtering can read anywhere on the surfaces.
#include <map>
#include <utility>

#include "baker/lightmap/bake_surface.h"
#include "baker/lightmap/fill.h"
#include "baker/lightmap/finish_changes.h"
#include "baker/lightmap/seams.h"
#include "baker/lightmap/smooth.h"

namespace probekiln {
namespace {

// Broad noise shows as blotches, so the filter aims under the target.
constexpr float filtered_noise = 0.35F;

// Times the target: the same for a door's change, of which a room may have several; and the least that is
// kept.
constexpr float filtered_change = 0.15F, negligible_change = 0.25F;

struct Gathered {
  TexelSet set;
  std::vector<PlacedEdge> edges;
  std::vector<glm::uvec2> neighbours;
  std::vector<std::uint32_t> starts{0};  // Of each surface's texels, with one more at the end.
  std::vector<std::vector<glm::uvec3>> vertex_slots;
  std::uint64_t paths = 0;
  std::map<std::uint32_t, PartChange> changes;  // By door.
};

void gather_changes(const SurfacePart& part, std::uint32_t first, Gathered& all) {
  for (const auto& [door, light, shadows] : part.changes) {
    PartChange& sum = all.changes.try_emplace(door, PartChange{door}).first->second;
    for (const TexelChange& change : light) sum.light.emplace_back(change).texel += first;
    for (const TexelShadow& shadow : shadows) sum.shadows.emplace_back(shadow).texel += first;
  }
}

std::vector<VertexPlace> list_vertices(std::span<const TracedSurface> traced, const Gathered& all) {
  std::vector<VertexPlace> vertices;
  for (std::uint32_t s = 0, node = 0; s < traced.size(); ++s) {
    if (s > 0 && !traced[s].surface.label.is_of(traced[s - 1].surface.label)) ++node;
    for (const glm::uvec3 slot : all.vertex_slots[s]) vertices.push_back({node, slot.x, slot.y, slot.z});
  }
  return vertices;
}

// The parts are used up, so that the texels are in memory once.
Gathered gather_parts(std::span<TracedSurface> traced, int side) {
  Gathered all{{side}};
  TexelSet& set = all.set;
  std::size_t texels = 0, pages = 0;
  for (const auto& [surface, parts] : traced) {
    for (const SurfacePart& part : parts) texels += part.texels.size();
    if (surface.spec.is_mapped()) pages = std::max<std::size_t>(pages, surface.place.page + 1);
  }
  set.texels.reserve(texels);
  set.pages.assign(pages * side * side, TexelSet::none);
  std::uint32_t first_chart = 0;
  for (auto& [surface, parts] : traced) {
    const bool is_mapped = surface.spec.is_mapped();
    const glm::ivec2 corner =
        is_mapped ? surface.place.corner + glm::ivec2(0, surface.place.page * side) : glm::ivec2(-2);
    std::vector<glm::uvec3>& slots = all.vertex_slots.emplace_back();
    std::uint32_t charts = 0;
    for (SurfacePart& part : parts) {
      const auto first = static_cast<std::uint32_t>(set.texels.size());
      for (const SurfaceTexel& texel : part.texels) {
        const glm::ivec2 place = set.places.emplace_back(corner + glm::ivec2(texel.place));
        if (is_mapped)
          set.pages[static_cast<std::size_t>(place.y) * side + place.x] =
              static_cast<std::uint32_t>(set.texels.size());
        set.texels.emplace_back(texel).chart += first_chart;
        charts = std::max(charts, texel.chart + 1);
      }
      for (const ChartEdge& edge : part.edges) all.edges.push_back({edge, corner});
      for (const glm::uvec2 pair : part.neighbours) all.neighbours.push_back(pair + first);
      for (const glm::uvec3 slot : part.vertex_slots) slots.push_back(slot + glm::uvec3(0, 0, first));
      all.paths += part.paths;
      gather_changes(part, first, all);
      part = {};
    }
    first_chart += charts;
    all.starts.push_back(static_cast<std::uint32_t>(set.texels.size()));
  }
  return all;
}

// Also gives what is not lit the mean of the rest of its surface, until something better reaches it. So a
// collapsed triangle finds no black.
Accuracy measure(const Gathered& all, std::span<TexelLight> lights) {
  Accuracy accuracy{.paths = all.paths};
  double all_squares = 0, all_lit = 0;
  for (std::size_t s = 0; s + 1 < all.starts.size(); ++s) {
    glm::dvec4 sum(0);
    double squares = 0, lit = 0;
    for (std::uint32_t i = all.starts[s]; i < all.starts[s + 1]; ++i) {
      if (!all.set.is_lit(i)) continue;
      sum += lights[i].value;
      ++lit;
      accuracy.capped += all.set.texels[i].is_capped ? 1 : 0;
    }
    if (lit == 0) continue;
    const TexelLight mean{sum / lit};
    for (std::uint32_t i = all.starts[s]; i < all.starts[s + 1]; ++i) {
      // A texel counts as at least a hundredth as bright as its surface.
      const float own = lights[i].brightness(), share = own > 0 ? own / (own + mean.brightness() / 100) : 1;
      if (all.set.is_lit(i)) squares += std::pow(lights[i].noise * share, 2);
      if (!all.set.is_lit(i)) lights[i] = mean;
    }
    accuracy.worst = std::max(accuracy.worst, static_cast<float>(std::sqrt(squares / lit)));
    all_squares += squares;
    all_lit += lit;
  }
  accuracy.error = static_cast<float>(std::sqrt(all_squares / std::max(all_lit, 1.0)));
  return accuracy;
}

}  // namespace

FinishedSurfaces finish_surfaces(std::vector<TracedSurface> traced, int page_side,
                                 const TraceSettings& settings) {
  Gathered all = gather_parts(traced, page_side);
  const std::vector<SeamPoint> seams = find_seams(std::exchange(all.edges, {}));
  std::vector<TexelLight> lights =
      smooth_light(all.set, seams, all.neighbours,
                   settings.method == Method::fast ? filtered_noise * settings.target_error : infinity);
  FinishedSurfaces finished{{}, measure(all, lights)};
  std::vector<PartChange> changes;
  std::vector<bool> is_changed(lights.size());
  for (auto& entry : all.changes) {
    for (const TexelChange& change : changes.emplace_back(std::move(entry.second)).light)
      is_changed[change.texel] = true;
  }
  if (!changes.empty())
    finished.changes =
        finish_changes({all.set, seams, all.neighbours, list_vertices(traced, all), lights}, changes,
                       filtered_change * settings.target_error, negligible_change * settings.target_error);
  fill_texels(all.set, lights);
  stitch(all.set, seams, lights);
  for (TexelLight& light : lights)
    light.value = {glm::max(glm::vec3(light.value), 0.0F), std::clamp(light.value.a, 0.0F, 1.0F)};
  finished.pages = draw_pages(all.set, lights);
  for (std::size_t s = 0; s < traced.size(); ++s) {
    BakedSurface& surface = finished.surfaces.emplace_back(std::move(traced[s].surface));
    bool has_light = false;
    for (std::uint32_t i = all.starts[s]; i < all.starts[s + 1]; ++i) {
      surface.is_seen |= all.set.texels[i].is_seen;
      has_light |=
          surface.spec.has_irradiance ? lights[i].brightness() > 0 || is_changed[i] : lights[i].value.a > 0;
    }
    surface.is_black = !has_light;
    for (const glm::uvec3 slot : all.vertex_slots[s]) {
      surface.vertices.resize(std::max<std::size_t>(surface.vertices.size(), slot.x + 1));
      std::vector<glm::vec4>& values = surface.vertices[slot.x];
      values.resize(std::max<std::size_t>(values.size(), slot.y + 1), glm::vec4(0, 0, 0, 1));
      values[slot.y] = lights[slot.z].value;
    }
  }
  return finished;
}

void add_light(const SurfaceLight& more, SurfaceLight& sum) {
  for (std::size_t p = 0; p < sum.pages.size(); ++p) {
    PageImage& page = sum.pages[p];
    for (std::size_t i = 0; i < page.texels.size(); ++i) {
      const glm::vec3 added = more.pages[p].texels[i];
      page.texels[i] += glm::vec4(added, 0);
      page.slopes[i] = glm::mix(page.slopes[i], more.pages[p].slopes[i],
                                mean_component(added) / (mean_component(page.texels[i]) + 1e-30F));
    }
  }
  for (std::size_t s = 0; s < sum.surfaces.size(); ++s) {
    BakedSurface& surface = sum.surfaces[s];
    surface.is_black &= more.surfaces[s].is_black;
    surface.is_seen |= more.surfaces[s].is_seen;
    for (std::size_t p = 0; p < surface.vertices.size(); ++p) {
      for (std::size_t i = 0; i < surface.vertices[p].size(); ++i)
        surface.vertices[p][i] += glm::vec4(glm::vec3(more.surfaces[s].vertices[p][i]), 0);
    }
  }
}

}  // namespace probekiln
