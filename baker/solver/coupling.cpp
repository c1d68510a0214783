// Sums the first guess's links by region, and iterates on that small system.
#include "baker/solver/coupling.h"

#include <numeric>

#include "baker/cpu/parallel.h"

namespace probekiln {
namespace {

constexpr struct {
  int most_steps = 100;
  float settled = 1e-4F;  // The RMS change of a step.
  // The links are too few to be trusted with a larger correction.
  float least = -0.75F, most = 3;
  std::size_t run = 64;
} correcting;

}  // namespace

Coupling::Coupling(const Patches& patches, const FirstGuess& guess, std::span<const glm::vec3> irradiances)
    : sources_(patches.regions.size()) {
  std::vector<std::uint32_t> region_of(irradiances.size());
  for (std::uint32_t i = 0; i < sources_.size(); ++i)
    std::fill(&region_of[patches.regions[i].first], region_of.data() + patches.regions[i].end, i);
  parallel_each(sources_.size(), [&](std::size_t i) {
    const PatchRegion& region = patches.regions[i];
    glm::vec3 total(1e-30F);
    for (std::uint32_t patch = region.first; patch < region.end; ++patch) total += guess.found(patch);
    std::vector<Source> all;
    for (const FirstGuess::Link& link : guess.links(region)) {
      const std::uint32_t patch = link.patch;
      const glm::vec3 amount =
          link.weight * patches.appearances[patch].albedo() * irradiances[patch] * (1 / pi);
      if (amount != glm::vec3(0)) all.push_back({tint(amount), region_of[patch]});
      total += amount;
    }
    std::ranges::stable_sort(all, {}, &Source::region);
    for (const Source& source : all) {
      if (sources_[i].empty() || sources_[i].back().region != source.region)
        sources_[i].push_back({glm::vec4(0), source.region});
      sources_[i].back().fraction += source.fraction / tint(total);
    }
  });
}

std::vector<glm::vec4> Coupling::corrections(std::span<const RegionLight> regions) const {
  std::vector<glm::vec4> found(regions.size(), glm::vec4(0)), changes = found, next = found;
  // How much brighter a region is than it was read to be.
  const auto change_of = [&](std::size_t i) {
    const auto& [direct, measured, read] = regions[i];
    return (measured + found[i] * tint(measured) - read) / (tint(direct + glm::max(measured, read)) + 1e-30F);
  };
  for (std::size_t i = 0; i < regions.size(); ++i) changes[i] = change_of(i);
  std::vector<float> squares((regions.size() + correcting.run - 1) / correcting.run);
  for (int step = 0; step < correcting.most_steps; ++step, changes.swap(next)) {
    parallel_each(squares.size(), [&](std::size_t run) {
      squares[run] = 0;
      for (std::size_t i = run * correcting.run; i < std::min((run + 1) * correcting.run, regions.size());
           ++i) {
        glm::vec4 sum(0);
        for (const auto& [fraction, region] : sources_[i]) sum += fraction * changes[region];
        sum = glm::clamp(sum, correcting.least, correcting.most);
        squares[run] += glm::dot(sum - found[i], sum - found[i]) / 4;
        found[i] = sum;
        next[i] = change_of(i);
      }
    });
    if (std::accumulate(squares.begin(), squares.end(), 0.0) <
        square(correcting.settled) * static_cast<double>(regions.size()))
      break;
  }
  return found;
}

}  // namespace probekiln
