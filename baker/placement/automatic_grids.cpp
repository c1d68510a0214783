// Spaces of about one size make a tier, which gets a sparse grid. The last grid has all the rest of the core.
#include "baker/placement/automatic_grids.h"

#include <utility>

#include "baker/grid/sites/reached_cells.h"
#include "baker/math/quantile.h"
#include "baker/placement/measures.h"
#include "baker/reach/walls.h"

namespace probekiln {
namespace {

constexpr struct {
  // The spacing that is wanted: this many cells to the size of a space, or along a level that has no floor.
  double cells_a_space = 11, cells_a_prop = 16;
  // A tier has the spaces from this fraction of its median size to this multiple, or less if only the
  // open air would gain.
  float smallest = 0.55F, largest = 2, largest_open = 1.3F;
  // Others get a tier of their own if their floor is this many squares of their size, and if they go
  // beyond this multiple of its largest.
  float least_tier = 0.5F, fringe = 1.2F;
  // Each grid is at least this much coarser than the one before. The last is this much coarser than the
  // first, and takes this fraction of the budget at most.
  double least_step = 1.6, last_step = 4, last_fraction = 1.0 / 8;
  // Under a tight budget, rooms keep this many times the cells to a space that the open air does, and a tier
  // with less than this fraction of the dearest one's probes is left alone.
  double room_worth = 2, cheap = 0.25;
  // A lattice with more cells than this is cut in two, if that leaves out half of them.
  double cells_to_cut = 250e3, most_cells = 8e6;
  int most_cuts = 3;
  double first_layer = 0.25;  // In cells above the floor, whose light it stands for.
} nesting;

using SpotList = std::vector<const Spot*>;

struct Tier {
  SpotList spots;
  double size, spacing, largest_space;
  bool is_enclosed;
  std::vector<GridSpec> grids;
  double probes = 0;

  void respace(double least) {
    spacing = round_length_up(least);
    grids.clear();
  }
};

bool is_worth_a_tier(const SpotList& spots) {
  float squares = 0;
  for (const Spot* spot : spots) squares += spot->side / spot->size * spot->side / spot->size;
  return squares >= nesting.least_tier;
}

bool is_in_a_room(const Spot* spot) {
  return spot->outlook.is_built();
}

bool is_sheltered(const Spot* spot) {
  return spot->outlook.is_enclosed() && spot->outlook.headroom > 0;
}

// Finest first. Rooms set the sizes where there are any.
void find_tiers(const SpotList& spots, std::vector<Tier>& tiers) {
  SpotList rooms, finer, own, coarser;
  for (const auto test : {is_in_a_room, is_sheltered}) {
    if (is_worth_a_tier(rooms)) break;
    rooms.clear();
    std::ranges::copy_if(spots, std::back_inserter(rooms), test);
  }
  const bool is_enclosed = is_worth_a_tier(rooms);
  std::vector<Weighted> sizes;
  for (const Spot* spot : is_enclosed ? rooms : spots) sizes.push_back({spot->size, spot->area()});
  const float median = weighted_quantile(sizes, 0.5);
  const float most = is_enclosed ? std::clamp(weighted_quantile(sizes, 0.97), nesting.largest_open * median,
                                              nesting.largest * median)
                                 : nesting.largest * median;
  for (const Spot* spot : spots)
    (spot->size < nesting.smallest * median ? finer : spot->size > most ? coarser : own).push_back(spot);
  const bool is_fringe =
      std::ranges::all_of(coarser, [&](const Spot* spot) { return spot->size < nesting.fringe * most; });
  for (SpotList* others : {&finer, &coarser}) {
    if (!is_worth_a_tier(*others) || (others == &coarser && is_fringe))
      std::ranges::copy(std::exchange(*others, {}), std::back_inserter(own));
  }
  if (!finer.empty()) find_tiers(finer, tiers);
  const double largest = std::ranges::max(own, {}, &Spot::size)->size;
  tiers.push_back({own, median, round_length_up(0.9 * median / nesting.cells_a_space),
                   rounded(1.01 * largest, largest), is_enclosed});
  if (!coarser.empty()) find_tiers(coarser, tiers);
}

class GridPlanner {
 public:
  GridPlanner(const TracedScene& scene, const Reach& reach) : scene_(scene), reach_(reach) {}

  // A layer stands just above `floor`, and the outer probes about half a cell or more beyond the box.
  [[nodiscard]] GridSpec lattice_around(const Bounds& box, float floor, double spacing) const {
    const double turn = least_turn(reach_.turn);
    const glm::dvec3 size = glm::abs(turned(90 * std::round((reach_.turn - turn) / 90)) *
                                     glm::dvec3(box.size())),
                     center = scene_.geometry.to_world(reach_.axes * box.center());
    const double below = std::ceil((floor - box.low.y) / spacing - 0.25) + 1 - nesting.first_layer;
    glm::dvec3 counts = glm::min(glm::ceil(size / spacing - 0.01) + 2.0, 1e7);
    counts.y = std::min(std::ceil((box.high.y - floor) / spacing + below + 0.4) + 1, 1e7);
    glm::dvec3 origin = center - turned(turn) * (spacing * (counts - 1.0) / 2.0);
    origin.y = scene_.geometry.to_world({0, floor, 0}).y - below * spacing;
    return {.origin = rounded(origin, spacing / 10),
            .spacing = glm::dvec3(spacing),
            .counts = counts,
            .rotation = turned(turn),
            .keep = reach_.spots.empty() ? Keep::open : Keep::reachable};
  }

  [[nodiscard]] GridSpec last_grid(const Bounds& core, double spacing, double most) const {
    for (spacing = round_length_up(spacing);; spacing = round_length_up(1.05 * spacing)) {
      GridSpec grid = lattice_around(core, core.low.y, spacing);
      if (cells_of(grid) <= std::max(most, 27.0)) return grid;
    }
  }

  // Its count is exact, unless it is far over the budget.
  void lay_out(Tier& tier, double budget) const {
    tier.grids.clear();
    cut_into_grids(tier, tier.spots, nesting.most_cuts);
    double cells = 0, inside = 0;
    for (const GridSpec& grid : tier.grids) cells += cells_of(grid);
    for (const Spot* spot : tier.spots)
      inside += std::pow(spot->side / tier.spacing, 2) * (spot->outlook.height / tier.spacing);
    tier.probes = std::max(inside, cells > nesting.most_cells ? 3 * budget : 0);
    if (tier.probes > 2 * budget) return;
    tier.probes = 0;
    for (const GridSpec& grid : tier.grids) {
      const Lattice lattice(scene_.geometry, grid);
      tier.probes += static_cast<double>(ReachedCells(scene_, reach_, lattice).kept().size());
    }
  }

 private:
  static double cells_of(const GridSpec& grid) {
    return static_cast<double>(grid.counts.x) * grid.counts.y * grid.counts.z;
  }

  // The outer layer has no probes, so that the grid fades out where its visibility is known.
  [[nodiscard]] GridSpec grid_around(const Tier& tier, const SpotList& spots) const {
    Bounds box;
    std::vector<Weighted> floors;
    for (const Spot* spot : spots) {
      box.add(spot->outlook.nearby);
      box.add(spot->floor * reach_.axes + upward * spot->outlook.crest);
      floors.push_back({spot->floor.y, spot->area()});
    }
    const auto cell = static_cast<float>(tier.spacing);
    GridSpec grid =
        lattice_around({box.low - cell, box.high + cell}, weighted_quantile(floors, 0.3), tier.spacing);
    grid.largest_space = tier.largest_space;
    return grid;
  }

  void cut_into_grids(Tier& tier, const SpotList& spots, int cuts) const {
    const GridSpec whole = grid_around(tier, spots);
    Bounds box;
    for (const Spot* spot : spots) box.add(spot->floor * reach_.axes);
    const int axis = major_axis(box.size());
    std::array<SpotList, 2> halves;
    for (const Spot* spot : spots)
      halves[(spot->floor * reach_.axes)[axis] > box.center()[axis] ? 1 : 0].push_back(spot);
    const std::size_t before = tier.grids.size();
    if (cuts > 0 && cells_of(whole) > nesting.cells_to_cut && !halves[0].empty() && !halves[1].empty()) {
      for (const SpotList& half : halves) cut_into_grids(tier, half, cuts - 1);
      double cells = 0;
      for (const GridSpec& grid : std::span(tier.grids).subspan(before)) cells += cells_of(grid);
      if (2 * cells < cells_of(whole)) return;
    }
    tier.grids.resize(before);
    tier.grids.push_back(whole);
  }

  const TracedScene& scene_;
  const Reach& reach_;
};

// Coarsens whichever tier is finest for its spaces. One that gets as coarse as the last grid is left to that.
void fit_to_budget(const GridPlanner& planner, double budget, double coarsest, std::vector<Tier>& tiers,
                   const Progress& progress) {
  for (;;) {
    double total = 0, least = 0;
    for (Tier& tier : tiers) {
      progress.check();
      if (tier.spacing < least) tier.respace(least);
      if (tier.spacing > coarsest) break;
      if (tier.grids.empty()) planner.lay_out(tier, budget);
      total += tier.probes;
      least = 0.99 * nesting.least_step * tier.spacing;
    }
    tiers.erase(std::ranges::find_if(tiers, [&](const Tier& tier) { return tier.spacing > coarsest; }),
                tiers.end());
    if (total <= budget) return;
    const double most = std::ranges::max_element(tiers, {}, &Tier::probes)->probes;
    Tier& richest = *std::ranges::max_element(tiers, {}, [&](const Tier& tier) {
      return tier.probes < nesting.cheap * most
                 ? 0
                 : tier.size / tier.spacing / (tier.is_enclosed ? nesting.room_worth : 1);
    });
    richest.respace(richest.spacing * std::max(0.8 * std::cbrt(richest.probes / budget), 1.05));
  }
}

bool is_taken_whole(const TracedScene& scene, const Reach& reach, std::span<const Volume> taken) {
  for (int corner = 0; corner < 8; ++corner) {
    const glm::vec3 point = glm::mix(reach.core.center(), reach.core.corner(corner), 0.8F);
    if (!is_in_any(taken, scene.geometry.to_world(reach.axes * point), 0.6)) return false;
  }
  return true;
}

}  // namespace

std::vector<GridSpec> automatic_grids(const TracedScene& scene, const Reach& reach,
                                      std::span<const Volume> taken, std::uint32_t budget,
                                      const Progress& progress) {
  const double longest = reach.core.empty() ? 0 : max_component(reach.core.size());
  SpotList spots;
  for (const Spot& spot : reach.spots) {
    if (!is_in_any(taken, scene.geometry.to_world(reach.eye(spot)), 0.6)) spots.push_back(&spot);
  }
  const bool is_left =
      spots.size() == reach.spots.size() ? !is_taken_whole(scene, reach, taken) : is_worth_a_tier(spots);
  if (!(longest > 1e-4) || !is_left) return {};

  const GridPlanner planner(scene, reach);
  std::vector<Tier> tiers;
  if (!spots.empty()) find_tiers(spots, tiers);
  const double finest = tiers.empty() ? longest / nesting.cells_a_prop : tiers[0].spacing;
  const GridSpec last = planner.last_grid(
      reach.core,
      std::max(nesting.last_step * finest, tiers.empty() ? 0 : nesting.least_step * tiers.back().spacing),
      nesting.last_fraction * budget);
  fit_to_budget(planner, budget - static_cast<double>(last.cell_count()), 0.85 * last.spacing.x, tiers,
                progress);

  std::vector<GridSpec> grids;
  const auto add = [&](GridSpec grid, std::size_t rank) {
    const long long times = std::llround(grid.spacing.x / (grids.empty() ? grid : grids[0]).spacing.x);
    grid.name = rank == 0 ? "auto" : "auto-x" + std::to_string(times);
    grid.priority = -static_cast<int>(rank);
    grids.push_back(grid);
  };
  for (std::size_t rank = 0; rank < tiers.size(); ++rank) {
    for (const GridSpec& grid : tiers[rank].grids) add(grid, rank);
  }
  add(tiers.empty() ? planner.last_grid(reach.core, finest, budget) : last, tiers.size());
  return grids;
}

}  // namespace probekiln
