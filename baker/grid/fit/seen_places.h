// Short rays from all over the open air land evenly on open surfaces, and seldom in crannies, as a player's
// sight does.
#pragma once

#include "baker/grid/sites/lattice.h"
#include "baker/model/grid_parts.h"
#include "baker/scene/solids.h"

namespace probekiln {

inline constexpr struct {
  std::uint32_t eyes = 8, rays_an_eye = 4;
  // Around a probe that finds both light and shadow, further eyes place the edge.
  std::uint32_t eyes_at_an_edge = 32;
  // In cells: the length of a ray, and how far beyond the lattice a point may be.
  float reach = 1.5F, overhang = 0.5F;
} glancing;

// Calls visit(cells, surface, sampler) for one of the eyes around a probe, whose surface has no normal, and
// then for what it sees. `cells` is where the place is looked up.
template <typename Visit>
void visit_seen_places(const TracedScene& scene, const Lattice& lattice, const ProbeSite& site,
                       std::uint64_t key, std::uint32_t index, Visit visit) {
  const auto inside = [&](glm::vec3 cells) {
    return glm::clamp(cells, glm::vec3(0), glm::vec3(lattice.spec.counts - 1));
  };
  Sampler sampler(key, index);
  const glm::vec2 across = sampler.next2();
  const glm::vec3 within =
      (glm::vec3(corner_step(static_cast<int>(index % 8))) + glm::vec3(across, sampler.next()) - 1.0F) / 2.0F;
  const glm::vec3 cells = inside(glm::vec3(site.cell) + within);
  const glm::vec3 eye = lattice.point(site.cell) + lattice.axes * (cells - glm::vec3(site.cell));
  if (!is_in_view(scene, site.position, eye)) return;
  visit(cells, SurfacePoint{eye, glm::vec3(0), 0, true}, sampler);
  for (std::uint32_t k = 0; k < glancing.rays_an_eye; ++k) {
    Sampler onward(key + 1, index * glancing.rays_an_eye + k);
    const auto contact =
        first_contact(scene, eye, sample_sphere(onward.next2()), glancing.reach * lattice.cell_size);
    if (!contact) continue;
    const glm::vec3 at = lattice.to_cells(contact->surface.position) + lattice.bias(contact->surface.normal);
    if (max_component(glm::abs(at - inside(at))) <= glancing.overhang) visit(at, contact->surface, onward);
  }
}

}  // namespace probekiln
