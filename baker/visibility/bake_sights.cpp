// Fits each probe's sight, and fits it again wherever it is found to leak. Then each gap's nearest corner
// lends it the light of a probe that sees it.
#include "baker/visibility/bake_sights.h"

#include <utility>

#include "baker/visibility/fit_occluders.h"
#include "baker/visibility/inspection.h"
#include "baker/work/parallel.h"

namespace probekiln {
namespace {

// Leaks that weigh less than this together would not pay for an occluder.
constexpr float least_leaks = 0.02F;

// A lent sight serves the gaps that it gives this weight.
constexpr float served = 0.2F;

Sights fit_sight(const Stage& stage, const Lattice& lattice, glm::ivec3 cell, glm::vec3 position,
                 std::span<const Leak> leaks = {}) {
  return encode_sight(fit_occluders(ProbeView(stage, lattice, cell, position, leaks)));
}

void lend_light(const Stage& stage, const ProbeSites& placed, glm::ivec3 cell, std::vector<Gap> gaps,
                Sights& sights) {
  std::ranges::stable_sort(gaps, std::greater(), &Gap::distance);
  std::size_t last_head = 0;
  for (int count = 1; count < sight::most_sights && !gaps.empty(); ++count) {
    const Gap gap = gaps.back();
    gaps.pop_back();
    Sights lent = fit_sight(stage, placed.lattice, cell, gap.eye);
    std::erase_if(gaps, [&](const Gap& other) { return weight_of(lent, other.point) > served; });
    lent[0] |= sight::is_borrowed;
    const glm::ivec3 step = placed.sites[gap.source].cell - cell;
    for (int axis = 0; axis < 3; ++axis)
      lent[0] |= (static_cast<std::uint32_t>(step[axis]) & 255) << (8 + 8 * axis);
    sights[std::exchange(last_head, sights.size())] |= sight::has_next;
    sights.insert(sights.end(), lent.begin(), lent.end());
  }
}

}  // namespace

std::vector<Sights> bake_sights(const Stage& stage, const ProbeSites& placed, const Progress& progress) {
  std::vector<Sights> sights(placed.sites.size(), encode_sight({}));
  if (sights.size() == 1) return sights;
  const auto each_site = [&](auto work) {
    parallel_each(sights.size(), [&](std::size_t i) {
      progress.check();
      work(i, placed.sites[i]);
    });
  };
  each_site([&](std::size_t i, const ProbeSite& site) {
    sights[i] =
        site.is_buried ? Sights{sight::is_blind} : fit_sight(stage, placed.lattice, site.cell, site.position);
  });

  const std::vector<std::vector<Leak>> leaks = find_leaks(stage, placed, sights, progress);
  each_site([&](std::size_t i, const ProbeSite& site) {
    float weight = 0;
    for (const Leak& leak : leaks[i]) weight += leak.weight;
    if (weight >= least_leaks)
      sights[i] = fit_sight(stage, placed.lattice, site.cell, site.position, leaks[i]);
  });

  const std::vector<std::vector<Gap>> gaps = find_gaps(stage, placed, sights, progress);
  each_site([&](std::size_t i, const ProbeSite& site) {
    lend_light(stage, placed, site.cell, gaps[i], sights[i]);
  });
  return sights;
}

}  // namespace probekiln
