// Chains the baker's steps.
#include "baker/baker.h"

#include "baker/cube/capture.h"
#include "baker/cube/prefilter.h"
#include "baker/cube/sky_cube.h"
#include "baker/grid/trace_grid.h"
#include "baker/solve/level_light.h"
#include "baker/solve/view_light.h"
#include "baker/surface/surface_mesh.h"
#include "baker/work/parallel.h"

namespace probekiln {

struct Baker::State {
  TraceSettings settings;
  TracedLevel traced;
  std::unique_ptr<Stage> group_stage;
  const Stage& stage = group_stage ? *group_stage : traced.stage();
  std::optional<LightCache> level;  // For the fast method.
  mutable SurfaceMeshes surface_meshes;

  State(TracedLevel traced_level, const TraceSettings& trace_settings,
        const std::optional<std::string>& group)
      : settings(trace_settings),
        traced(std::move(traced_level)),
        group_stage(group ? std::make_unique<Stage>(traced.stage(), *group) : nullptr) {}

  [[nodiscard]] PathTracer tracer() const {
    return PathTracer(stage, level ? probe_shortcuts(*level, settings) : Shortcuts{});
  }
};

Baker::Baker(const Scene& scene, const TraceSettings& settings, const Progress& progress)
    : Baker(TracedLevel(scene), settings, std::nullopt, progress) {}

Baker::Baker(const TracedLevel& level, const TraceSettings& settings, const std::optional<std::string>& group,
             const Progress& progress)
    : state_(std::make_unique<State>(level, settings, group)) {
  const bool needs_light = settings.method == Method::fast;
  progress.advance(needs_light ? 0.02 : 1);
  if (needs_light) state_->level.emplace(solve_level(state_->stage, settings, progress.part(0.98)));
}

Baker::Baker(const TracedLevel& level, const TraceSettings& settings, const std::optional<std::string>& group,
             std::span<const std::uint8_t> solved)
    : state_(std::make_unique<State>(level, settings, group)) {
  if (settings.method == Method::fast) state_->level.emplace(load_solved(state_->stage, solved));
}

Baker::~Baker() = default;

std::vector<std::uint8_t> Baker::solved_light() const {
  return state_->level ? save_solved(*state_->level) : std::vector<std::uint8_t>();
}

BlockLight Baker::bake_block(const GridSpec& spec, const GridLayout& layout, std::size_t block,
                             const Progress& progress) const {
  return trace_block(state_->tracer(), spec, layout, block, state_->settings, progress);
}

SurfacePart Baker::bake_surface_part(const SurfaceSpec& spec, std::size_t part,
                                     const Progress& progress) const {
  const auto mesh = state_->surface_meshes.find_or_make(state_->stage.geometry.scene(), spec);
  return trace_surface_part(state_->tracer(), spec, *mesh, part, state_->settings, progress);
}

BakedGrid Baker::bake_grid(const GridSpec& spec, const Progress& progress) const {
  GridLayout layout = lay_out_grid(state_->traced, spec, progress);
  LayerLight light{{}, std::vector<BlockLight>(layout.blocks.size())};
  const Progress each = progress.part(1 / static_cast<double>(layout.blocks.size()));
  parallel_each(light.blocks.size(),
                [&](std::size_t i) { light.blocks[i] = bake_block(spec, layout, i, each); });
  return finish_grid(spec, std::move(layout), {&light, 1}, state_->settings);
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
