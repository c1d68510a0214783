// Chains the baker's steps.
#include "baker/baker.h"

#include "baker/cube/capture.h"
#include "baker/cube/prefilter.h"
#include "baker/cube/sky_cube.h"
#include "baker/grid/bake_grid.h"
#include "baker/solve/level_light.h"
#include "baker/solve/view_light.h"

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

Baker::Baker(const TracedLevel& level, const TraceSettings& settings, const Progress& progress,
             bool only_grids)
    : state_(std::make_unique<State>(level, settings)) {
  const bool needs_light =
      settings.method == Method::fast && !(only_grids && has_light_groups(state_->stage.geometry.scene()));
  progress.advance(needs_light ? 0.02 : 1);
  if (needs_light) state_->level.emplace(solve_level(state_->stage, settings, progress.part(0.98)));
}

Baker::~Baker() = default;

std::vector<BakedGrid> Baker::bake_grids(std::span<const GridSpec> specs, const Progress& progress) const {
  return probekiln::bake_grids(state_->stage, state_->level ? &*state_->level : nullptr, specs,
                               state_->settings, progress);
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
