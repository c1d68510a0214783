// Fits each probe's sight, and fits it again wherever it is found wrong. Then each gap's nearest corner
// lends it the light of a probe that sees it, and the search goes on from there, down passages too narrow for
// any probe.
#include "baker/visibility/bake_sights.h"

#include <utility>

#include "baker/visibility/fit_occluders.h"
#include "baker/visibility/inspection.h"
#include "baker/visibility/outer_skin.h"
#include "baker/visibility/soften.h"
#include "baker/visibility/vantage.h"
#include "baker/work/parallel.h"

namespace probekiln {
namespace {

// Mistakes that weigh less than this together would not pay for an occluder.
constexpr float least_mistakes = 0.05F;

// Only mistakes of this weight are looked for again.
constexpr float grave_mistakes = 0.12F;
constexpr std::uint32_t mending_rounds = 3;

// A lent sight serves the gaps that it gives this weight.
constexpr float served = 0.2F;

// A lent sight is never mended, and has only its gap to serve, so its leaks count this many times more.
constexpr float lent_caution = 5;

// Each round can go a few cells further down a passage.
constexpr int lending_rounds = 8;

Sights fit_sight(const Stage& stage, const Lattice& lattice, glm::ivec3 cell, glm::vec3 position,
                 std::span<const Mistake> mistakes = {}, float caution = 1) {
  const ProbeView view(stage, lattice, cell, position, mistakes, caution);
  std::vector<Occluder> occluders = fit_occluders(view);
  soften(view, occluders);
  thicken_outer_skin(view, occluders);
  return encode_sight(occluders);
}

ProbeSites at_vantages(const Stage& stage, ProbeSites placed, const Progress& progress) {
  parallel_each(placed.sites.size(), [&](std::size_t i) {
    progress.check();
    ProbeSite& site = placed.sites[i];
    if (!site.is_buried) site.position = vantage(stage, placed.lattice, site.cell, site.position);
  });
  return placed;
}

// Each round looks again, with other rays, from around the probes that the last one changed.
void mend_sights(const Stage& stage, const ProbeSites& placed, std::vector<Lookout> lookouts,
                 std::vector<Sights>& sights, const Progress& progress) {
  std::vector<std::vector<Mistake>> known(sights.size());
  for (std::uint32_t round = 0; round < mending_rounds && !lookouts.empty(); ++round) {
    const std::vector<std::vector<Mistake>> found = find_mistakes(stage, placed, sights, lookouts, progress);
    std::vector<std::uint8_t> was_grave(sights.size());
    parallel_each(sights.size(), [&](std::size_t i) {
      progress.check();
      float weight = 0;
      for (const Mistake& mistake : found[i])
        weight += mistake.kind == Mistake::Kind::risk ? 0 : mistake.weight;
      if (weight < (round == 0 ? least_mistakes : grave_mistakes)) return;
      known[i].insert(known[i].end(), found[i].begin(), found[i].end());
      const ProbeSite& site = placed.sites[i];
      const Sights before =
          std::exchange(sights[i], fit_sight(stage, placed.lattice, site.cell, site.position, known[i]));
      was_grave[i] = weight >= grave_mistakes && sights[i] != before ? 1 : 0;
    });
    std::erase_if(lookouts, [&](const Lookout& lookout) {
      bool is_near = false;
      placed.lattice.each_neighbour(placed.sites[lookout.source].cell, [&](std::uint32_t number, glm::ivec3) {
        is_near =
            is_near || (placed.by_cell[number] != ProbeSites::none && was_grave[placed.by_cell[number]]);
      });
      return !is_near;
    });
    for (Lookout& lookout : lookouts) ++lookout.visit;
  }
}

struct Lender {
  std::size_t last_head = 0;
  std::vector<Lookout> fresh;  // Where its newest sights are from, and a gap that it had no room for.

  void lend(const Stage& stage, const ProbeSites& placed, glm::ivec3 cell, std::vector<Gap> gaps,
            Sights& words) {
    std::ranges::stable_sort(gaps, std::greater(), [](const Gap& gap) { return gap.above.distance; });
    for (; !gaps.empty(); gaps.pop_back()) {
      const Gap& gap = gaps.back();
      if (last_head > 0 && weight_of(words, gap.point) > served * sight::borrowed_weight) continue;
      fresh.push_back(gap.above);
      if (is_full(words)) return;
      Sights lent = fit_sight(stage, placed.lattice, cell, gap.above.eye, {}, lent_caution);
      lent[0] |= sight::is_borrowed;
      const glm::ivec3 step = placed.sites[gap.above.source].cell - cell;
      for (int axis = 0; axis < 3; ++axis)
        lent[0] |= (static_cast<std::uint32_t>(step[axis]) & 255) << (8 + 8 * axis);
      words[std::exchange(last_head, words.size())] |= sight::has_next;
      words.insert(words.end(), lent.begin(), lent.end());
    }
  }
};

}  // namespace

std::vector<Sights> bake_sights(const Stage& stage, const ProbeSites& sites, const Progress& progress) {
  std::vector<Sights> sights(sites.sites.size(), encode_sight({}));
  if (sights.size() <= 1) return sights;
  const ProbeSites placed = at_vantages(stage, sites, progress);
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

  std::vector<Lookout> lookouts;
  for (std::uint32_t i = 0; i < sights.size(); ++i) {
    if (!placed.sites[i].is_buried) lookouts.push_back({placed.sites[i].position, i});
  }
  mend_sights(stage, placed, lookouts, sights, progress);

  std::vector<Lender> lenders(sights.size());
  for (int round = 0; round < lending_rounds && !lookouts.empty(); ++round) {
    const std::vector<std::vector<Gap>> gaps = find_gaps(stage, placed, sights, lookouts, progress);
    each_site([&](std::size_t i, const ProbeSite& site) {
      lenders[i].lend(stage, placed, site.cell, gaps[i], sights[i]);
    });
    lookouts.clear();
    for (Lender& lender : lenders)
      std::ranges::copy(std::exchange(lender.fresh, {}), std::back_inserter(lookouts));
  }
  each_site([&](std::size_t i, const ProbeSite&) { mark_clear_cells(sights[i]); });
  return sights;
}

}  // namespace probekiln
