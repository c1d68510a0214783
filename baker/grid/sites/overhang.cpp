// Each open probe on a side looks straight out of it.
#include "baker/grid/sites/overhang.h"

#include "baker/cpu/parallel.h"
#include "baker/scene/solids.h"

namespace probekiln {
namespace {

constexpr struct {
  float farthest = 2, clearance = 0.02F;  // In cells.
  // The fraction of a side's probes that meet a surface, if it is a wall, and if it has no opening to speak
  // of.
  float wall = 0.5F, closed = 0.95F;
} overhanging;

Overhang find_overhang(const TracedScene& scene, const ProbeSites& placed, int axis, bool is_high) {
  const Lattice& lattice = placed.lattice;
  const glm::vec3 outward = lattice.axes[axis] * (is_high ? 1.0F : -1.0F);
  float probes = 0, met = 0, deepest = 0;
  for (const ProbeSite& site : placed.sites) {
    if (site.is_buried || site.cell[axis] != (is_high ? lattice.spec.counts[axis] - 1 : 0)) continue;
    ++probes;
    const auto contact = first_contact(scene, site.position, outward, overhanging.farthest);
    if (!contact) continue;
    ++met;
    const float beyond =
        lattice.to_cells(contact->surface.position)[axis] - static_cast<float>(site.cell[axis]);
    deepest = std::max(deepest, is_high ? beyond : -beyond);
  }
  if (!(met > overhanging.wall * probes)) return {};
  return {deepest + overhanging.clearance, met > overhanging.closed * probes};
}

}  // namespace

std::vector<Overhang> find_overhangs(const TracedScene& scene, const ProbeSites& placed) {
  std::vector<Overhang> sides(6);
  const GridSpec& spec = placed.lattice.spec;
  if (spec.keep == Keep::reachable || !spec.relocate) return sides;
  parallel_each(sides.size(), [&](std::size_t side) {
    sides[side] = find_overhang(scene, placed, static_cast<int>(side / 2), side % 2 == 1);
  });
  return sides;
}

}  // namespace probekiln
