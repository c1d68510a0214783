// Spends samples on a grid's probes until the grid meets its target error.
#include "baker/grid/trace_grid.h"

#include <numeric>

#include "baker/cpu/parallel.h"
#include "baker/grid/check_grid.h"
#include "baker/grid/filter_probes.h"
#include "baker/grid/fit/seen_points.h"

namespace probekiln {
namespace {

constexpr struct {
  // No probe's estimated noise may be more than this many times the grid's.
  double worst_ratio = 2.5;
  // A round doubles a probe's samples, and removes about this fraction of its squared error.
  double round_gain = 0.6;
  // Fractions of the target: what is kept for the cache's blur, and the least that is left to a probe's
  // noise.
  double blur = 0.4, least_noise = 0.7;
  // Times the inverse square of the target error: the fewest samples of a lit probe, of one with no cache to
  // help, and of one in a room that is lit through a slit.
  double fewest = 0.3, fewest_unaided = 4, fewest_by_a_slit = 24;
  // With no cache, the black probes of a grid share this many, to find light that takes many bounces to come.
  double search_for_light = 1e6;
  float void_fraction = 0.25F;    // Of the sphere, if it is a black sky.
  double neighbour_weight = 0.2;  // Of a neighbour's samples, toward the fewest.
  // The caps on a probe's samples, times the inverse square of the target error. The cap bounds a grid's
  // time, so a grid of few probes can afford a higher one.
  double usual_cap = 100, highest_cap = 1600, few_probes = 256, reference_cap = 2000;
  // A rehearsal takes one probe in so many, to this many times the target, with no neighbours to share with.
  // On real levels a probe then takes the last number times as many samples.
  std::size_t probes_a_rehearsed = 12;
  float rehearsal_roughness = 2;
  double rehearsal_ratio = 2;
} budgeting;

struct Job {
  const PathTracer& tracer;
  const GridSpec& spec;
  const GridLayout& layout;
  const TraceSettings& settings;
  const Progress& progress;

  double floor_squared = 0;

  // The one that is kept beside the probes' SH9, if any.
  [[nodiscard]] const MainSun* sun() const {
    return spec.dering && tracer.scene().sun ? &*tracer.scene().sun : nullptr;
  }

  [[nodiscard]] std::unique_ptr<ProbeEstimate> start(std::size_t probe) const {
    const ProbeSite& site = layout.sites[probe];
    auto estimate = std::make_unique<ProbeEstimate>(tracer, sun(), site.position,
                                                    hash(settings.seed, spec.position(site.cell)));
    estimate->refine(estimate->noise_map().first_allotment(), progress);
    return estimate;
  }

  // Too few samples can miss a small bright thing, and with it the noise that would have asked for more.
  // With a cache, any light in a room shows on all its walls, so a black probe indoors has missed nothing.
  // Under a black sky, a small lit thing may be all that there is to see, though a probe among many
  // need not look as hard for it.
  [[nodiscard]] double fewest_samples(const ProbeEstimate& estimate) const {
    const TracedScene& scene = tracer.scene();
    const bool in_a_void = estimate.open_fraction() > budgeting.void_fraction && scene.sky.is_black();
    const double shared = std::clamp(budgeting.few_probes / static_cast<double>(layout.sites.size()),
                                     scene.is_one_group() ? 0 : 0.125, 1.0);
    const double fraction = tracer.is_unbiased()                   ? budgeting.fewest_unaided
                            : tracer.lobes_at(estimate.position()) ? budgeting.fewest_by_a_slit * shared
                            : in_a_void ? budgeting.fewest_unaided * (is_lit(estimate) ? 1 : shared)
                            : is_lit(estimate) || (estimate.open_fraction() > 0 && !scene.sky.is_black())
                                ? budgeting.fewest
                                : 0;
    const bool searches = tracer.is_unbiased() && estimate.norm_squared() == 0;
    return std::max(fraction / square(settings.target_error),
                    searches ? budgeting.search_for_light / static_cast<double>(layout.sites.size()) : 0);
  }

  [[nodiscard]] double most_samples() const {
    if (tracer.is_unbiased()) return budgeting.reference_cap / square(settings.target_error);
    return std::clamp(budgeting.usual_cap * budgeting.few_probes / static_cast<double>(layout.sites.size()),
                      budgeting.usual_cap, budgeting.highest_cap) /
           square(std::min(settings.target_error, 0.02F));
  }

  // Too near the cap for another round to be of use.
  [[nodiscard]] bool is_spent(const ProbeEstimate& estimate) const {
    return estimate.samples() > 0.9 * most_samples();
  }

  [[nodiscard]] bool is_lit(const ProbeEstimate& estimate) const {
    return estimate.norm_squared() > floor_squared;
  }

  [[nodiscard]] double relative(double variance, const ProbeEstimate& estimate) const {
    const double light = std::max(estimate.norm_squared(), floor_squared);
    return light > 0 ? variance / light : 0;
  }
};

// A probe 256 times darker than its grid's mean is held to the error of one that bright, and likewise one in
// light that is dim for its level.
double find_floor_squared(const Job& job) {
  const auto& blocks = job.layout.blocks;
  const std::size_t count = std::min(blocks.size() > 1 ? SIZE_MAX : blocks[0].size(), std::size_t{64});
  std::vector<double> lights(count);
  parallel_each(count, [&](std::size_t i) {
    const std::vector<std::uint32_t>& block = blocks[i * blocks.size() / count];
    const auto estimate = job.start(block[hash(0, i) % block.size()]);
    lights[i] = std::sqrt(estimate->norm_squared(estimate->sh(), 1));
  });
  // One probe beside a baked lamp must not outweigh all the rest.
  std::sort(lights.begin(), lights.end());
  const double brightest = 2 * lights[count - 1 - count / 8];
  double mean = 0;
  for (const double light : lights) mean += std::min(light, brightest) / static_cast<double>(count);
  RadianceSh dim;
  if (const RadianceCache* level = job.tracer.level())
    dim.coefficients[0] = glm::vec3(level->dim_irradiance * 2 / std::sqrt(pi));
  return std::max(std::pow(mean / 256, 2), dim.irradiance_norm_squared());
}

class Block {
 public:
  Block(const Job& job, std::size_t block)
      : job_(job), estimates_(job.layout.blocks[block].size()), filter_(job.spec, job.layout, block) {
    parallel_each(estimates_.size(),
                  [&](std::size_t i) { estimates_[i] = job.start(job.layout.blocks[block][i]); });
  }

  void refine() {
    for (std::vector<std::size_t> chosen; filter(), !(chosen = plan_round()).empty();) {
      std::vector<Allotment> allotments(chosen.size());
      parallel_each(chosen.size(), [&](std::size_t i) {
        const ProbeEstimate& estimate = *estimates_[chosen[i]];
        std::vector<const NoiseMap*> maps;
        each_neighbour(chosen[i], [&](const ProbeEstimate& other) { maps.push_back(&other.noise_map()); });
        allotments[i] = estimate.noise_map().allot(
            std::clamp(lacking_samples(chosen[i]), estimate.samples(), 4 * estimate.samples()),
            job_.most_samples() - estimate.samples(), maps);
      });
      parallel_each(chosen.size(),
                    [&](std::size_t i) { estimates_[chosen[i]]->refine(allotments[i], job_.progress); });
    }
  }

  [[nodiscard]] BlockLight light() const {
    BlockLight light;
    for (std::size_t i = 0; i < estimates_.size(); ++i) {
      const ProbeEstimate& estimate = *estimates_[i];
      if (!job_.is_lit(estimate))
        light.dim.push_back(
            {static_cast<std::uint32_t>(i), static_cast<float>(std::sqrt(lights_[i].variance))});
      light.probes.push_back(lights_[i].light);
      const auto error = static_cast<float>(
          std::sqrt(job_.relative(lights_[i].variance + lights_[i].cache_variance(), estimate)));
      const bool capped =
          job_.is_spent(estimate) &&
          std::sqrt(squared_noise(i)) >
              std::min(budgeting.worst_ratio, std::sqrt(estimates_.size())) * job_.settings.target_error;
      light.accuracies.push_back(
          {error, error, capped ? 1U : 0U, static_cast<std::uint64_t>(estimate.samples())});
    }
    return light;
  }

  [[nodiscard]] std::vector<const ProbeEstimate*> estimates() const {
    std::vector<const ProbeEstimate*> all;
    all.reserve(estimates_.size());
    for (const auto& estimate : estimates_) all.push_back(estimate.get());
    return all;
  }

 private:
  // Those that are lit about alike, and so are likely to be in the same room.
  template <typename Visit>
  void each_neighbour(std::size_t i, Visit visit) const {
    const float own = mean_component(estimates_[i]->scattered().light.sh.coefficients[0]);
    for (const std::uint32_t side : filter_.sides(i)) {
      if (side == ProbeFilter::none) continue;
      const float light = mean_component(estimates_[side]->scattered().light.sh.coefficients[0]);
      if (light <= 3 * own && own <= 3 * light) visit(*estimates_[side]);
    }
  }

  // What its neighbours have seen counts a little, since their noise raises its own.
  [[nodiscard]] double lacking_samples(std::size_t i) const {
    const double own = estimates_[i]->samples();
    double seen = own;
    each_neighbour(i, [&](const ProbeEstimate& other) {
      seen += job_.tracer.is_unbiased() ? 0 : budgeting.neighbour_weight * std::min(other.samples(), own);
    });
    return job_.fewest_samples(*estimates_[i]) - seen;
  }

  // A probe that has missed a small bright thing seems less noisy than it is. Its neighbours may not have.
  // And if only those that had found one took more samples, light would be lost.
  [[nodiscard]] double likely_variance(std::size_t i) const {
    const ProbeEstimate& estimate = *estimates_[i];
    double sum = estimate.scattered().variance, count = 1;
    each_neighbour(i, [&](const ProbeEstimate& other) {
      sum += other.scattered().variance * std::pow(other.samples() / estimate.samples(), 1.3);
      ++count;
    });
    return estimate.scattered().variance / 4 + 0.75 * sum / count;
  }

  void filter() {
    std::vector<const NoisyLight*> scattered(estimates_.size());
    std::vector<double> variances(estimates_.size());
    parallel_each(estimates_.size(), [&](std::size_t i) {
      scattered[i] = &estimates_[i]->scattered();
      variances[i] = likely_variance(i);
    });
    const bool filters = !job_.tracer.is_unbiased();
    lights_ = filters ? filter_.apply(scattered, variances) : std::vector<NoisyLight>(estimates_.size());
    for (std::size_t i = 0; i < lights_.size(); ++i) {
      if (!filters) lights_[i] = {scattered[i]->light, variances[i], scattered[i]->twin};
      lights_[i].add(estimates_[i]->direct(), 1);
    }
  }

  [[nodiscard]] double squared_noise(std::size_t i) const {
    return job_.relative(lights_[i].variance, *estimates_[i]);
  }

  // What the cache leaves of the target.
  [[nodiscard]] double allowed_squared_noise() const {
    const double target = square(job_.settings.target_error);
    if (job_.tracer.is_unbiased()) return target;
    double sum = 0, lit = 0;
    for (std::size_t i = 0; i < estimates_.size(); ++i) {
      if (!job_.is_lit(*estimates_[i])) continue;
      sum += std::min(job_.relative(lights_[i].cache_variance(), *estimates_[i]), target);
      ++lit;
    }
    return std::max(target * (1 - budgeting.blur * budgeting.blur) - sum / std::max(lit, 1.0),
                    target * budgeting.least_noise * budgeting.least_noise);
  }

  // Which probes should take another round; none when the block is done. Those go first whose error is
  // largest for what a round would cost, and only as many as should bring the block to its target.
  [[nodiscard]] std::vector<std::size_t> plan_round() const {
    const double allowed = allowed_squared_noise();
    std::vector<std::size_t> chosen;
    std::vector<std::pair<double, std::size_t>> worths;
    double excess = 0;
    for (std::size_t i = 0; i < estimates_.size(); ++i) {
      const ProbeEstimate& estimate = *estimates_[i];
      if (job_.is_spent(estimate)) continue;
      const double squared = squared_noise(i);
      const bool has_few = lacking_samples(i) > 0;
      const bool must = has_few || squared > budgeting.worst_ratio * budgeting.worst_ratio * allowed;
      if (must) chosen.push_back(i);
      if (!job_.is_lit(estimate))
        continue;  // Black probes, as in walls, must not make room for error in others.
      excess += squared * (must ? 1 - budgeting.round_gain : 1) - allowed;
      if (!must) worths.emplace_back(squared / estimate.samples(), i);
    }
    std::sort(worths.rbegin(), worths.rend());
    // Aiming a little under the target saves a tail of tiny rounds.
    if (excess > 0) excess += allowed * static_cast<double>(worths.size()) / 32;
    for (const auto& [worth, i] : worths) {
      if (excess <= 0 || worth < worths[worths.size() / 32].first / 3) break;
      chosen.push_back(i);
      excess -= budgeting.round_gain * worth * estimates_[i]->samples();
    }
    std::sort(chosen.begin(), chosen.end());
    return chosen;
  }

  const Job& job_;
  std::vector<std::unique_ptr<ProbeEstimate>> estimates_;
  ProbeFilter filter_;
  std::vector<NoisyLight> lights_;  // Whole, and filtered.
};

}  // namespace

BlockLight trace_block(const PathTracer& tracer, const GridSpec& spec, const GridLayout& layout,
                       std::size_t block, const TraceSettings& settings, const Progress& progress,
                       std::span<const OpenDoor> doors, const Shadowmask& shadowmask) {
  Job job{tracer, spec, layout, settings, progress};
  job.floor_squared = find_floor_squared(job);
  Block probes(job, block);
  probes.refine();
  BlockLight light = probes.light();
  if (!tracer.is_unbiased())
    light.comparisons = check_block(
        {tracer.unbiased(), layout, block, light, probes.estimates(), job.floor_squared, job.sun()}, settings,
        progress);
  if (job.sun()) light.sun = *job.sun();
  SeenPoints seen = spec.dering
                        ? find_seen_points(tracer, spec, layout, block, hash(settings.seed, 3), progress)
                        : SeenPoints{.starts = std::vector<std::uint32_t>(light.probes.size() + 1)};
  const BlockJob of_changes{tracer, doors, spec, layout, block, settings, progress};
  light.changes = trace_light_changes(of_changes, light, seen, job.floor_squared);
  light.shadows = find_shadow_points(of_changes, shadowmask);
  light.points = std::move(seen.points);
  progress.advance(1);
  return light;
}

double expect_block_paths(const PathTracer& tracer, const GridSpec& spec, const GridLayout& layout,
                          std::size_t block, TraceSettings settings, const Progress& progress) {
  settings.target_error *= budgeting.rehearsal_roughness;
  const std::vector<std::uint32_t>& probes = layout.blocks[block];
  const std::size_t count = (probes.size() + budgeting.probes_a_rehearsed - 1) / budgeting.probes_a_rehearsed;
  GridLayout few{.links = std::vector<std::uint32_t>(count), .blocks = {{}}};
  for (std::uint32_t i = 0; i < count; ++i) {
    const std::size_t first = i * probes.size() / count, end = (i + 1) * probes.size() / count;
    few.sites.push_back(layout.sites[probes[first + hash(block, i) % (end - first)]]);
    few.blocks[0].push_back(i);
  }
  const double floor_squared = find_floor_squared({tracer, spec, layout, settings, progress});
  const Job job{tracer, spec, few, settings, progress, floor_squared};
  Block rehearsal(job, 0);
  rehearsal.refine();
  return static_cast<double>(combine(rehearsal.light().accuracies).paths) *
         static_cast<double>(probes.size()) / static_cast<double>(count) * budgeting.rehearsal_ratio;
}

}  // namespace probekiln
