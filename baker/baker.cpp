// Chains the baker's steps.
#include "baker/baker.h"

#include "baker/cube/capture.h"
#include "baker/cube/prefilter.h"
#include "baker/cube/sky_cube.h"
#include "baker/grid/bake_grid.h"
#include "baker/solve/level_light.h"
#include "baker/solve/view_light.h"
#include "baker/work/parallel.h"

namespace probekiln {

struct Baker::State {
  TraceSettings settings;
  TracedLevel traced;
  const Stage& stage = traced.stage();
  std::optional<LightCache> level;  // For the fast method.

  State(TracedLevel traced_level, const TraceSettings& trace_settings)
      : settings(trace_settings), traced(std::move(traced_level)) {}
};

Baker::Baker(const Scene& scene, const TraceSettings& settings, const Progress& progress)
    : Baker(TracedLevel(scene), settings, progress) {}

Baker::Baker(const TracedLevel& level, const TraceSettings& settings, const Progress& progress)
    : state_(std::make_unique<State>(level, settings)) {
  const bool is_fast = settings.method == Method::fast;
  progress.advance(is_fast ? 0.02 : 1);
  if (is_fast) state_->level.emplace(solve_level(state_->stage, settings, progress.part(0.98)));
}

Baker::~Baker() = default;

std::vector<BakedGrid> Baker::bake_grids(std::span<const GridSpec> specs, const Progress& progress) const {
  std::vector<std::unique_ptr<ProbeSites>> placed(specs.size());
  parallel_each(specs.size(), [&](std::size_t i) {
    placed[i] = std::make_unique<ProbeSites>(place_sites(state_->stage, specs[i], progress));
  });
  double total = 0;
  for (const std::unique_ptr<ProbeSites>& grid : placed) total += static_cast<double>(grid->sites.size());
  const PathTracer tracer(state_->stage,
                          state_->level ? probe_shortcuts(*state_->level, state_->settings) : Shortcuts{});
  std::vector<BakedGrid> grids(specs.size());
  parallel_each(specs.size(), [&](std::size_t i) {
    const Progress part = progress.part(static_cast<double>(placed[i]->sites.size()) / total);
    grids[i] = bake_grid(tracer, *placed[i], state_->settings, part);
  });
  return grids;
}

BakedCube Baker::bake_reflection(const ReflectionSpec& spec, const Progress& progress) const {
  const Stage& stage = state_->stage;
  const TraceSettings& settings = state_->settings;
  Capture capture;
  if (const std::optional<LightCache>& level = state_->level) {
    const SolvedView view = solve_view(*level, spec, settings, progress.part(0.6));
    const float noise = settings.target_texel_noise() * std::sqrt(1 - square(view_noise_share));
    capture = capture_cube(PathTracer(stage, texel_shortcuts(*level, view.cache, settings)), spec, settings,
                           noise, progress.part(0.37));
    capture.accuracy.error = std::hypot(capture.accuracy.error, view.noise);
    capture.accuracy.paths += view.paths;
  } else {
    capture =
        capture_cube(PathTracer(stage), spec, settings, settings.target_texel_noise(), progress.part(0.97));
  }
  BakedCube baked = prefilter(std::move(capture.cube), spec, progress.part(0.03));
  baked.accuracy = capture.accuracy;
  return baked;
}

BakedCube bake_sky(const Sky& sky, const CubeSettings& settings, const Progress& progress) {
  return prefilter(sky_to_cube(sky, settings.resolution), {.name = "sky", .cube = settings}, progress);
}

}  // namespace probekiln
