// Each open probe on a side looks straight out of it.
#include "baker/grid/sites/overhang.h"

#include "baker/cpu/parallel.h"
#include "baker/math/quantile.h"
#include "baker/scene/solids.h"

namespace probekiln {
namespace {

constexpr struct {
  float near = 2, clearance = 0.02F;  // In cells.
  float far_wall = 0.75F;  // The quantile of the depths. Deeper ones are through doors and windows.
  // The fraction of a side's probes that meet a surface, if it is a wall, and if it has no opening to speak
  // of.
  float wall = 0.5F, closed = 0.95F;
} overhanging;

Overhang find_overhang(const TracedScene& scene, const ProbeSites& placed, int axis, bool is_high) {
  const Lattice& lattice = placed.lattice;
  const glm::vec3 outward = lattice.axes[axis] * (is_high ? 1.0F : -1.0F);
  const float longest = glm::length(lattice.axes * glm::vec3(lattice.spec.counts)) / glm::length(outward);
  float probes = 0;
  std::vector<float> near, indoors;  // How far beyond the side their rays end.
  for (const ProbeSite& site : placed.sites) {
    if (site.is_buried || site.cell[axis] != (is_high ? lattice.spec.counts[axis] - 1 : 0)) continue;
    ++probes;
    const auto contact = first_contact(scene, site.position, outward, std::max(longest, overhanging.near));
    if (!contact) continue;
    const float beyond =
        (lattice.to_cells(contact->surface.position)[axis] - static_cast<float>(site.cell[axis])) *
        (is_high ? 1.0F : -1.0F);
    if (contact->distance <= overhanging.near) near.push_back(beyond);
    if (first_contact(scene, site.position, upward)) indoors.push_back(beyond);
  }
  const auto are_over = [&](const std::vector<float>& some, float fraction) {
    return static_cast<float>(some.size()) > fraction * probes;
  };
  if (are_over(near, overhanging.wall))
    return {std::max(std::ranges::max(near), 0.0F) + overhanging.clearance,
            are_over(near, overhanging.closed)};
  if (!are_over(indoors, overhanging.wall)) return {};
  const float depth = quantile(indoors, overhanging.far_wall) + overhanging.clearance;
  std::erase_if(indoors, [&](float beyond) { return beyond > depth; });
  return {depth, are_over(indoors, overhanging.closed), true};
}

// In the axes of `frame`, from its centre.
std::pair<glm::dvec3, glm::dvec3> extent_in(const Box& frame, const Box& box) {
  const glm::dmat3 turn = glm::mat3_cast(glm::conjugate(frame.rotation) * box.rotation);
  glm::dvec3 half(0);
  for (int axis = 0; axis < 3; ++axis) half += glm::abs(turn[axis]) * box.half_size[axis];
  return {frame.to_local(box.center) - half, frame.to_local(box.center) + half};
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

void yield_to_other_grids(std::span<BakedGrid> grids) {
  for (BakedGrid& grid : grids) {
    const Box own = grid.spec.volume().box;
    const auto [low, high] = extent_in(own, grid.volume().box);
    for (int side = 0; side < 6; ++side) {
      if (!grid.overhangs[side].is_far) continue;
      glm::dvec3 from = low, to = high;
      (side % 2 ? from : to)[side / 2] = own.half_size[side / 2] * (side % 2 ? 1 : -1);
      const auto is_there = [&](const BakedGrid& other) {
        const auto [least, most] = extent_in(own, other.spec.volume().box);
        return &other != &grid && glm::all(glm::lessThan(least, to)) &&
               glm::all(glm::greaterThan(most, from));
      };
      if (std::ranges::any_of(grids, is_there)) grid.overhangs[side] = {};
    }
  }
}

}  // namespace probekiln
