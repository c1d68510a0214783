// Chains the baker's steps.
#include "baker/baker.h"

#include "baker/cube/capture.h"
#include "baker/cube/prefilter.h"
#include "baker/cube/sky_cube.h"
#include "baker/grid/bake_grid.h"
#include "baker/work/parallel.h"

namespace probekiln {

struct Baker::State {
  TraceSettings settings;
  Stage stage;
  PathTracer tracer{stage};

  State(const Scene& scene, const TraceSettings& trace_settings) : settings(trace_settings), stage(scene) {}
};

Baker::Baker(const Scene& scene, const TraceSettings& settings, const Progress& progress)
    : state_(std::make_unique<State>(scene, settings)) {
  progress.advance(1);
}

Baker::~Baker() = default;

std::vector<BakedGrid> Baker::bake_grids(std::span<const GridSpec> specs, const Progress& progress) const {
  double total = 0;
  for (const GridSpec& spec : specs) total += static_cast<double>(spec.probe_count());
  std::vector<BakedGrid> grids(specs.size());
  parallel_each(specs.size(), [&](std::size_t i) {
    const Progress part = progress.part(static_cast<double>(specs[i].probe_count()) / total);
    grids[i] = bake_grid(state_->tracer, specs[i], state_->settings, part);
  });
  return grids;
}

BakedCube Baker::bake_reflection(const ReflectionSpec& spec, const Progress& progress) const {
  Capture capture = capture_cube(state_->tracer, spec, state_->settings, progress.part(0.97));
  BakedCube baked = prefilter(std::move(capture.cube), spec, progress.part(0.03));
  baked.accuracy = capture.accuracy;
  return baked;
}

BakedCube bake_sky(const Sky& sky, const CubeSettings& settings, const Progress& progress) {
  return prefilter(sky_to_cube(sky, settings.resolution), {.name = "sky", .cube = settings}, progress);
}

}  // namespace probekiln
