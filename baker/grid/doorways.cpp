// Its volume is the cells that the leaves are in, shut or open, and it fades out over one more.
#include "baker/grid/doorways.h"

#include "baker/cpu/parallel.h"
#include "baker/door/leaf_boxes.h"
#include "baker/grid/sites/links.h"
#include "baker/grid/visibility/bake_visibility.h"

namespace probekiln {
namespace {

constexpr float doorway_margin = 0.15F;  // In cells. It is more than the bias of a look-up.

GridSpec part_of(GridSpec spec, const Doorway& doorway) {
  spec.origin = spec.position(doorway.low);
  spec.counts = doorway.counts;
  return spec;
}

std::optional<Doorway> lay_out_doorway(const TracedScene& scene, const ProbeSites& placed, std::uint32_t door,
                                       const Progress& progress) {
  const Lattice& lattice = placed.lattice;
  const LeafBoxes leaves(scene.geometry, door);
  const glm::vec3 middle = lattice.to_cells(leaves.shut_bounds().center());
  Bounds cells;
  for (int corner = 0; corner < 8; ++corner) cells.add(lattice.to_cells(leaves.bounds().corner(corner)));
  const glm::vec3 last(lattice.spec.counts - 1);
  if (!Bounds{glm::vec3(-1), last + 1.0F}.holds(middle)) return {};
  const glm::ivec3 low = glm::clamp(glm::floor(cells.low - doorway_margin) - 1.0F, glm::vec3(0), last),
                   high = glm::clamp(glm::ceil(cells.high + doorway_margin) + 1.0F, glm::vec3(0), last);
  Doorway doorway{door, low, high - low + 1};
  ProbeSites own{{scene.geometry, part_of(lattice.spec, doorway)}};
  bool is_beside = false;
  for (std::size_t number = 0; number < own.lattice.spec.cell_count(); ++number) {
    const glm::ivec3 cell = own.lattice.spec.cell(number);
    const std::uint32_t probe = placed.find(low + cell);
    own.by_cell.push_back(probe == ProbeSites::none ? probe : static_cast<std::uint32_t>(own.sites.size()));
    if (probe == ProbeSites::none) continue;
    doorway.probes.push_back(probe);
    own.sites.emplace_back(placed.sites[probe]).cell = cell;
    is_beside |=
        !own.sites.back().is_buried && max_component(glm::abs(glm::vec3(low + cell) - middle)) <= 1.5F;
  }
  if (!is_beside) return {};
  const TracedScene open = scene.with(door);
  for (ProbeSite& site : own.sites) site.position = leaves.out_of_leaves(open, site.position);
  doorway.visibility_words = bake_visibility(open, own, link_neighbours(open, own), progress);
  return doorway;
}

template <typename Value>
std::vector<Value> those_of(const std::vector<Value>& values, std::span<const std::uint32_t> indices) {
  std::vector<Value> chosen;
  for (std::size_t i = 0; !values.empty() && i < indices.size(); ++i) chosen.push_back(values[indices[i]]);
  return chosen;
}

BakedGrid cut_from(const BakedGrid& whole, const Doorway& doorway) {
  const std::vector<std::uint32_t>& probes = doorway.probes;
  BakedGrid part{.spec = part_of(whole.spec, doorway),
                 .probes = those_of(whole.probes, probes),
                 .valid = those_of(whole.valid, probes),
                 .visibility_words = doorway.visibility_words,
                 .storage_error = whole.storage_error,
                 .sun = whole.sun};
  ++part.spec.priority;
  std::array<double, 6>& margin = part.spec.margin.emplace(whole.volume().margin);
  for (int side = 0; side < 6; ++side) {
    const int axis = side / 2;
    const bool is_outer = side % 2 ? doorway.low[axis] + doorway.counts[axis] == whole.spec.counts[axis]
                                   : doorway.low[axis] == 0;
    part.overhangs[side] = {is_outer ? whole.overhangs[side].cells : -1};
    if (!is_outer) margin[side] = whole.spec.spacing[axis];
  }
  for (const std::uint32_t probe : probes)
    part.cells.push_back(part.spec.number(whole.spec.cell(whole.cells[probe]) - doorway.low));
  for (const auto& [group, light] : whole.layers) part.layers.push_back({group, those_of(light, probes)});
  if (part.sun) part.sun->shares = those_of(part.sun->shares, probes);
  for (const GridChange& change : whole.changes) {
    std::vector<std::uint32_t> numbers, places;
    for (std::uint32_t i = 0; i < probes.size(); ++i) {
      const auto found = std::ranges::lower_bound(change.probes, probes[i]);
      if (found == change.probes.end() || *found != probes[i]) continue;
      numbers.push_back(i);
      places.push_back(static_cast<std::uint32_t>(found - change.probes.begin()));
    }
    if (!numbers.empty())
      part.changes.push_back({change.door, change.of, change.layer, numbers, those_of(change.lights, places),
                              those_of(change.shares, places)});
  }
  return part;
}

}  // namespace

std::vector<Doorway> lay_out_doorways(const TracedScene& scene, const ProbeSites& placed,
                                      const Progress& progress) {
  std::vector<std::optional<Doorway>> found(scene.geometry.scene().doors.size());
  parallel_each(found.size(), [&](std::size_t door) {
    found[door] = lay_out_doorway(scene, placed, static_cast<std::uint32_t>(door), progress);
  });
  std::vector<Doorway> doorways;
  for (std::optional<Doorway>& doorway : found) {
    if (doorway) doorways.push_back(std::move(*doorway));
  }
  return doorways;
}

std::optional<BakedGrid> cut_doorway(std::span<const BakedGrid> grids, std::uint32_t door) {
  const BakedGrid* best = nullptr;
  const auto doorway_in = [door](const BakedGrid& grid) {
    return std::ranges::find(grid.doorways, door, &Doorway::door);
  };
  for (const BakedGrid& grid : grids) {
    if (doorway_in(grid) != grid.doorways.end() && (!best || grid.spec.priority > best->spec.priority))
      best = &grid;
  }
  return best ? std::optional(cut_from(*best, *doorway_in(*best))) : std::nullopt;
}

}  // namespace probekiln
