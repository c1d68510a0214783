// Spends samples on a grid's probes until the grid meets its target error.
#include "baker/grid/bake_grid.h"

#include "baker/grid/dering.h"
#include "baker/grid/probe_estimate.h"
#include "baker/work/parallel.h"

namespace probekiln {
namespace {

// Probes meet the target together in blocks, each of which needs nothing from the others.
constexpr std::size_t block_size = 64;

// No probe's estimated error may be more than this many times the target.
constexpr double worst_ratio = 2;

struct Job {
  const PathTracer& tracer;
  const GridSpec& spec;
  const TraceSettings& settings;
  const Progress& progress;
  double floor_squared = 0;

  [[nodiscard]] ProbeEstimate start(std::size_t probe) const {
    const glm::dvec3 position = spec.position(probe);
    return {tracer, tracer.stage().geometry.from_world(position), hash(settings.seed, position)};
  }

  // Too few samples can miss a small bright thing, and with it the noise that would have asked for more.
  [[nodiscard]] double fewest_samples() const { return 4 / square(settings.target_error); }
  [[nodiscard]] double most_samples() const { return 2000 / square(settings.target_error); }

  [[nodiscard]] double error(const ProbeEstimate& estimate) const {
    const double light = std::max(estimate.sh().irradiance_norm_squared(), floor_squared);
    return light > 0 ? std::sqrt(estimate.variance() / light) : 0;
  }
};

// A probe a thousand times darker than its grid's mean is held to the error of one that bright.
double find_floor_squared(const Job& job) {
  const std::size_t count = std::min(job.spec.probe_count(), block_size);
  std::vector<double> lights(count);
  parallel_each(count, [&](std::size_t i) {
    ProbeEstimate estimate = job.start(hash(0, i) % job.spec.probe_count());
    estimate.refine(0, job.progress);
    lights[i] = std::sqrt(estimate.sh().irradiance_norm_squared());
  });
  // The brightest are left out, since one probe beside a baked lamp could outweigh all the rest.
  std::sort(lights.begin(), lights.end());
  const std::size_t kept = count - count / 8;
  double mean = 0;
  for (std::size_t i = 0; i < kept; ++i) mean += lights[i] / static_cast<double>(kept);
  return mean * mean * 1e-6;
}

// How many more samples each probe should take now; none when the block is done. A probe with error e after
// n samples has cost c = e sqrt(n), and the cheapest way to a given RMS error is to make n proportional to c.
std::vector<double> plan_round(const Job& job, const std::vector<ProbeEstimate>& estimates) {
  const double target = job.settings.target_error;
  std::vector<double> errors;
  double squares = 0, costs = 0;
  for (const ProbeEstimate& estimate : estimates) {
    errors.push_back(estimate.samples() < job.most_samples() ? job.error(estimate) : 0);
    squares += errors.back() * errors.back();
    costs += errors.back() * std::sqrt(estimate.samples());
  }
  const double allowed = target * target * static_cast<double>(estimates.size());
  std::vector<double> more;
  for (std::size_t i = 0; i < estimates.size(); ++i) {
    const double taken = estimates[i].samples(), cost = errors[i] * std::sqrt(taken);
    double wanted = std::max(job.fewest_samples(), std::pow(cost / (worst_ratio * target), 2));
    if (squares > allowed) wanted = std::max(wanted, cost * costs / allowed);
    more.push_back(wanted > taken ? std::clamp(wanted - taken, taken / 2, taken * 3) : 0);
  }
  return more;
}

void bake_block(const Job& job, std::size_t first, BakedGrid& grid, std::vector<Accuracy>& accuracies) {
  const std::size_t count = std::min(block_size, grid.probes.size() - first);
  std::vector<ProbeEstimate> estimates;
  for (std::size_t i = 0; i < count; ++i) estimates.push_back(job.start(first + i));

  for (std::vector<double> more(count, 1); *std::max_element(more.begin(), more.end()) > 0;
       more = plan_round(job, estimates)) {
    parallel_each(count, [&](std::size_t i) {
      if (more[i] > 0) estimates[i].refine(more[i], job.progress);
    });
  }

  for (std::size_t i = 0; i < count; ++i) {
    const ProbeEstimate& estimate = estimates[i];
    grid.probes[first + i] = job.spec.dering ? dering(estimate.sh()) : estimate.sh();
    const auto error = static_cast<float>(job.error(estimate));
    const bool capped = estimate.samples() >= job.most_samples() && error > job.settings.target_error;
    accuracies[first + i] = {error, error, capped ? 1U : 0U, static_cast<std::uint64_t>(estimate.samples())};
  }
  job.progress.advance(static_cast<double>(count) / static_cast<double>(grid.probes.size()));
}

}  // namespace

BakedGrid bake_grid(const PathTracer& tracer, const GridSpec& spec, const TraceSettings& settings,
                    const Progress& progress) {
  Job job{tracer, spec, settings, progress};
  job.floor_squared = find_floor_squared(job);

  const std::size_t count = spec.probe_count();
  BakedGrid grid{spec, std::vector<RadianceSh>(count), std::vector<std::uint8_t>(count, 1)};
  std::vector<Accuracy> accuracies(count);
  parallel_each((count + block_size - 1) / block_size,
                [&](std::size_t block) { bake_block(job, block * block_size, grid, accuracies); });
  grid.accuracy = combine(accuracies);
  return grid;
}

}  // namespace probekiln
