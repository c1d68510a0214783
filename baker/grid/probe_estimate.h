// The SH9 at one point, refined in rounds.
#pragma once

#include "baker/model/progress.h"
#include "baker/model/sh9.h"
#include "baker/paths/path_tracer.h"

namespace probekiln {

// The integral is cut into strata: patches of the sphere, and slices of the sky's and the emitters' own
// samplers. Each round gives more samples to the strata that were noisy in earlier ones, such as a window or
// a patch of sun. A round's allotment and weight are fixed before it starts, so that adds no bias. Each
// stratum is sampled as two independent halves, and their difference measures the noise.
class ProbeEstimate {
 public:
  ProbeEstimate(const PathTracer& tracer, glm::vec3 position, std::uint64_t key);

  // Adds a round of about `samples` samples.
  void refine(double samples, const Progress& progress);

  [[nodiscard]] RadianceSh sh() const;
  [[nodiscard]] double samples() const { return samples_; }

  // In the units of RadianceSh::irradiance_norm_squared.
  [[nodiscard]] double variance() const;

 private:
  struct Stratum {
    RadianceSh mean;
    double variance = 0;
  };

  [[nodiscard]] std::vector<std::uint32_t> allot(double samples) const;
  [[nodiscard]] Stratum sample_directions(std::uint32_t stratum, std::uint32_t count,
                                          std::uint32_t first) const;
  [[nodiscard]] Stratum sample_lights(std::uint32_t stratum, std::uint32_t count) const;
  [[nodiscard]] std::uint64_t key_of(std::uint32_t stratum, int half) const;

  const PathTracer& tracer_;
  glm::vec3 position_;
  std::uint64_t key_;
  RadianceSh baked_lamps_;
  std::vector<double>
      spreads_;  // For each stratum, its variance at one sample, times the samples behind that.
  std::uint32_t round_ = 0;
  double samples_ = 0, weight_ = 0, weighted_variance_ = 0;
  RadianceSh traced_;
};

}  // namespace probekiln
