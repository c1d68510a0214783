// Stratified, adaptive sampling of the light at a probe.
#include "baker/grid/probe_estimate.h"

#include <utility>

#include "baker/work/parallel.h"

namespace probekiln {
namespace {

constexpr std::uint32_t columns = 16, rows = 8, direction_strata = columns * rows;
constexpr std::uint32_t strata_per_light = 8;
constexpr std::uint32_t half_packet = packet_size / 2;

// The density at which rays from the probe are weighed against light sampling. Any constant is unbiased.
// One well below the true density leaves all but the largest and dimmest lights to light sampling.
constexpr float nominal_density = sphere_density;

// Samples are summed in runs, so that floats keep their precision however many there are.
constexpr std::uint32_t run_length = 1024;

// Calls add(first index, sums) for runs of half_packet samples of each half. Returns the mean and its
// variance.
template <typename Add>
std::pair<RadianceSh, double> average_halves(std::uint32_t count, float scale, Add add) {
  std::array<RadianceSh, 2> halves{};
  for (std::uint32_t start = 0; start < count; start += run_length) {
    std::array<RadianceSh, 2> sums{};
    for (std::uint32_t i = start; i < std::min(start + run_length, count); i += half_packet) add(i, sums);
    for (int half = 0; half < 2; ++half) halves[half].add(sums[half], scale / static_cast<float>(2 * count));
  }
  RadianceSh difference = halves[0];
  difference.add(halves[1], -1);
  halves[0].add(halves[1], 1);
  return {halves[0], difference.irradiance_norm_squared()};
}

}  // namespace

ProbeEstimate::ProbeEstimate(const PathTracer& tracer, glm::vec3 position, std::uint64_t key)
    : tracer_(tracer), position_(position), key_(key) {
  const Stage& stage = tracer.stage();
  const std::uint32_t light_kinds = (stage.sky.is_sampled() ? 1 : 0) + (stage.emitters.empty() ? 0 : 1);
  spreads_.resize(direction_strata + light_kinds * strata_per_light);
  for (const Lamp& lamp : stage.lamps.baked()) {
    const LightSample light = lamp.sample(position);
    if (light) baked_lamps_.add(light.direction, light.amount * stage.transmittance(position, light));
  }
}

RadianceSh ProbeEstimate::sh() const {
  RadianceSh sum = traced_;
  sum.add(baked_lamps_, 1);
  return sum;
}

double ProbeEstimate::variance() const {
  return weighted_variance_ / (weight_ * weight_);
}

std::uint64_t ProbeEstimate::key_of(std::uint32_t stratum, int half) const {
  return hash(key_, std::uint64_t{round_} << 32 | stratum << 1 | half);
}

// Neyman's allocation, in powers of two. A stratum also takes after its neighbours, since a small bright
// thing that it has missed so far may lie across their border. Every stratum gets a share regardless.
std::vector<std::uint32_t> ProbeEstimate::allot(double samples) const {
  std::vector<double> needs(spreads_.size());
  double total = 0;
  for (std::uint32_t s = 0; s < needs.size(); ++s) {
    double near = 0;
    if (s < direction_strata) {
      const std::uint32_t row_start = s - s % columns;
      near = spreads_[row_start + (s + 1) % columns] + spreads_[row_start + (s + columns - 1) % columns] +
             spreads_[s < columns ? s : s - columns] +
             spreads_[s + columns < direction_strata ? s + columns : s];
    } else {
      for (std::uint32_t i = 0; i < strata_per_light; ++i) near += spreads_[s - s % strata_per_light + i] / 2;
    }
    total += needs[s] = std::sqrt(spreads_[s] + near / 8);
  }
  std::vector<std::uint32_t> counts;
  for (const double need : needs) {
    const double even = 1 / static_cast<double>(needs.size());
    const double share = total > 0 ? 0.3 * even + 0.7 * need / total : even;
    const auto count = static_cast<std::uint32_t>(std::min(samples * share / 2 * std::numbers::sqrt2, 1e9));
    counts.push_back(std::bit_floor(std::max(count, half_packet)));
  }
  return counts;
}

ProbeEstimate::Stratum ProbeEstimate::sample_directions(std::uint32_t stratum, std::uint32_t count,
                                                        std::uint32_t first) const {
  const glm::vec2 corner(glm::uvec2(stratum % columns, stratum / columns));
  const std::array<std::uint64_t, 2> keys = {key_of(stratum, 0), key_of(stratum, 1)};
  const std::array<std::uint64_t, 2> path_keys = {key_of(1000, 0), key_of(1000, 1)};
  const Departure departure{{position_, glm::vec3(0)}, nominal_density};
  const auto [mean, variance] =
      average_halves(count, 4 * pi / direction_strata, [&](std::uint32_t start, auto& sums) {
        Packet<Ray> rays;
        for (std::uint32_t i = 0; i < packet_size; ++i) {
          const glm::vec2 u = Sampler(keys[i / half_packet], start + i % half_packet).next2();
          rays[i] = {position_, sample_sphere((corner + u) / glm::vec2(columns, rows))};
        }
        const Packet<Hit> hits = tracer_.stage().intersector.nearest(rays);
        for (std::uint32_t i = 0; i < packet_size; ++i) {
          const Sampler sampler(path_keys[i / half_packet], first + start + i % half_packet);
          sums[i / half_packet].add(rays[i].direction,
                                    tracer_.radiance(rays[i], hits[i], departure, sampler));
        }
      });
  return {mean, variance};
}

ProbeEstimate::Stratum ProbeEstimate::sample_lights(std::uint32_t stratum, std::uint32_t count) const {
  const Stage& stage = tracer_.stage();
  const bool of_sky = stage.sky.is_sampled() && stratum < direction_strata + strata_per_light;
  const auto slice = [stratum](float u) {
    return std::min((static_cast<float>(stratum % strata_per_light) + u) / strata_per_light, below_one);
  };
  const std::array<std::uint64_t, 2> keys = {key_of(stratum, 0), key_of(stratum, 1)};
  const auto [mean, variance] =
      average_halves(count, 1.0F / strata_per_light, [&](std::uint32_t start, auto& sums) {
        for (std::uint32_t i = 0; i < packet_size; ++i) {
          Sampler sampler(keys[i / half_packet], start + i % half_packet);
          const glm::vec2 u = sampler.next2();
          const LightSample light =
              of_sky ? stage.sky.sample({u.x, slice(u.y)})
                     : stage.emitters.sample({position_, glm::vec3(0)}, slice(sampler.next()), u);
          if (!light) continue;
          sums[i / half_packet].add(light.direction, light.amount *
                                                         power_heuristic(light.density, nominal_density) *
                                                         stage.transmittance(position_, light));
        }
      });
  return {mean, variance};
}

void ProbeEstimate::refine(double samples, const Progress& progress) {
  const std::vector<std::uint32_t> counts = allot(samples);
  std::vector<std::uint32_t> firsts;
  std::uint32_t total = 0;
  for (const std::uint32_t count : counts) firsts.push_back(std::exchange(total, total + count));

  std::vector<Stratum> strata(counts.size());
  const auto sample = [&](std::size_t s) {
    progress.check();
    const auto stratum = static_cast<std::uint32_t>(s);
    strata[s] = s < direction_strata ? sample_directions(stratum, counts[s], firsts[s])
                                     : sample_lights(stratum, counts[s]);
  };
  if (total > 8192) {
    parallel_each(strata.size(), sample);
  } else {
    for (std::size_t s = 0; s < strata.size(); ++s) sample(s);
  }

  // A round that was steered, and is more finely stratified, is worth more than its share of the samples.
  const double taken = 2.0 * total, weight = std::pow(taken, 1.25) * (round_ == 0 ? 0.5 : 1);
  weight_ += weight;
  RadianceSh change;
  for (std::size_t s = 0; s < strata.size(); ++s) {
    change.add(strata[s].mean, 1);
    weighted_variance_ += weight * weight * strata[s].variance;
    spreads_[s] += strata[s].variance * counts[s] * taken;
  }
  change.add(traced_, -1);
  traced_.add(change, static_cast<float>(weight / weight_));
  samples_ += taken;
  ++round_;
}

}  // namespace probekiln
