// Finds each patch's neighbours, and diffuses light between them.
#include "baker/solver/filter_patches.h"

#include "baker/cpu/parallel.h"
#include "baker/math/filter.h"

namespace probekiln {
namespace {

// Two patches share half as much if their squared difference is this many times its variance.
constexpr float tolerated_variances = 2;

}  // namespace

PatchFilter::PatchFilter(const PatchMap& map) : map_(map), neighbours_(map.count()) {
  std::vector<std::array<std::uint32_t, 4>> found(map.count());
  parallel_each(map.count(), [&](std::size_t patch) {
    const SurfacePoint site = map.first_site(patch).surface;
    for (int side = 0; side < 4; ++side) {
      glm::ivec2 step(0);
      step[side / 2] = side % 2 ? 1 : -1;
      found[patch][side] = map.neighbour(patch, site, step);
    }
  });
  // Light is kept only if both of a pair have each other.
  parallel_each(map.count(), [&](std::size_t patch) {
    std::ranges::transform(found[patch], neighbours_[patch].begin(), [&](std::uint32_t other) {
      return other != Patch::none && std::ranges::count(found[other], patch) > 0 ? other : Patch::none;
    });
  });
}

void PatchFilter::diffuse(std::vector<Twinned>& light, std::span<const float> variances, float even_variance,
                          int steps) const {
  // Slivers are noisy for want of area, and have as little effect.
  const auto pull_of = [&](std::uint32_t patch) {
    const float variance = variances[patch] * map_.shape(patch).coverage;
    return variance / (variance + even_variance + 1e-30F);
  };
  std::vector<Twinned> next(light.size());
  for (int step = 0; step < steps; ++step, light.swap(next)) {
    parallel_each(light.size(), [&](std::size_t patch) {
      FilterTaps<Twinned> taps;
      for (const std::uint32_t other : neighbours_[patch]) {
        if (other == Patch::none) continue;
        const float own = brightness(light[patch]), theirs = brightness(light[other]);
        const float likeness = range_weight(square((own - theirs) / (own + theirs + 1e-30F) * 2),
                                            tolerated_variances * (variances[patch] + variances[other]));
        taps.add(light[other],
                 likeness * std::min(pull_of(patch), pull_of(other)) * map_.shape(other).coverage / 5);
      }
      next[patch] = taps.diffused(light[patch]);
    });
  }
}

}  // namespace probekiln
