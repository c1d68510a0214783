// A Wiener filter. What a probe and its neighbours differ by is noise and curvature, and the noise is known.
#include "baker/grid/filter_probes.h"

#include "baker/cpu/parallel.h"

namespace probekiln {
namespace {

constexpr struct {
  // A pair that differs from the probe by this many times its noise, squared, is across an edge.
  double edge = 6;
  // One probe's difference says little, so its curvature is at least this much of the mean around it.
  double shared_curvature = 1, own_excess = 2;
  // Curvature that noise hides is taken to be this much of the noise.
  double hidden_curvature = 0.15;
} sharing;

struct Prediction {
  std::array<bool, 3> uses{};
  float weight = 0;       // Of each neighbour that it uses.
  double variance = 0;    // Of the prediction.
  double difference = 0;  // Squared.
};

double squared_difference(RadianceSh a, const RadianceSh& b) {
  a.add(b, -1);
  return a.irradiance_norm_squared();
}

}  // namespace

ProbeFilter::ProbeFilter(const GridSpec& spec, const GridLayout& layout, std::size_t block)
    : sides_(layout.blocks[block].size()), has_pair_(sides_.size()) {
  const std::vector<std::uint32_t>& probes = layout.blocks[block];
  std::vector<std::uint32_t> numbers;
  numbers.reserve(probes.size());
  for (const std::uint32_t probe : probes) numbers.push_back(spec.number(layout.sites[probe].cell));
  for (std::size_t i = 0; i < probes.size(); ++i) {
    has_pair_[i].fill(!layout.sites[probes[i]].is_moved);
    for (int side = 0; side < 6; ++side) {
      glm::ivec3 step(0);
      step[side / 2] = side % 2 ? 1 : -1;
      const glm::ivec3 cell = layout.sites[probes[i]].cell + step;
      const auto [found, end] = std::ranges::equal_range(numbers, spec.has(cell) ? spec.number(cell) : none);
      sides_[i][side] = found != end ? static_cast<std::uint32_t>(found - numbers.begin()) : none;
      has_pair_[i][side / 2] &= found != end && !layout.sites[probes[sides_[i][side]]].is_moved &&
                                (layout.links[probes[i]] >> (step.x + 3 * step.y + 9 * step.z + 13) & 1) != 0;
    }
  }
}

std::vector<NoisyLight> ProbeFilter::apply(std::span<const NoisyLight* const> lights,
                                           std::span<const double> variances) const {
  std::vector<Prediction> predictions(lights.size());
  parallel_each(lights.size(), [&](std::size_t i) {
    Prediction& prediction = predictions[i];
    RadianceSh sum;
    float pairs = 0;
    for (int axis = 0; axis < 3; ++axis) {
      if (!has_pair_[i][axis]) continue;
      const std::uint32_t low = sides_[i][2 * axis], high = sides_[i][2 * axis + 1];
      RadianceSh mean;
      mean.add(lights[low]->light.sh, 0.5F);
      mean.add(lights[high]->light.sh, 0.5F);
      const double variance = (variances[low] + variances[high]) / 4;
      if (variance > 2 * variances[i] ||
          squared_difference(mean, lights[i]->light.sh) > sharing.edge * (variance + variances[i]))
        continue;
      prediction.uses[axis] = true;
      prediction.variance += variance;
      sum.add(mean, 1);
      ++pairs;
    }
    if (pairs == 0) return;
    RadianceSh mean;
    mean.add(sum, 1 / pairs);
    prediction = {prediction.uses, 0.5F / pairs, prediction.variance / square(pairs),
                  squared_difference(mean, lights[i]->light.sh)};
  });

  std::vector<NoisyLight> filtered(lights.size());
  parallel_each(lights.size(), [&](std::size_t i) {
    const Prediction& own = predictions[i];
    const double noise = variances[i] + own.variance;
    // As a multiple of the noise, since that is about alike from probe to probe.
    double ratios = own.difference / (noise + 1e-300), count = 1;
    for (int side = 0; side < 6; ++side) {
      const std::uint32_t other = sides_[i][side];
      if (!own.uses[side / 2] || predictions[other].weight == 0) continue;
      ratios += predictions[other].difference / (variances[other] + predictions[other].variance + 1e-300);
      ++count;
    }
    const double curvature = sharing.hidden_curvature * variances[i] +
                             std::max({sharing.shared_curvature * (ratios / count - 1) * noise,
                                       own.difference - sharing.own_excess * noise, 0.0});
    const auto gain =
        static_cast<float>(own.weight > 0 && noise > 0 ? variances[i] / (noise + curvature) : 0);
    filtered[i].add(*lights[i], 1 - gain);
    for (int side = 0; side < 6; ++side) {
      if (own.uses[side / 2]) filtered[i].add(*lights[sides_[i][side]], gain * own.weight);
    }
    filtered[i].variance = variances[i] * (1 - gain);
  });
  return filtered;
}

}  // namespace probekiln
