// Chains the baker's steps.
#include "baker/baker.h"

#include "baker/cpu/parallel.h"
#include "baker/cube/capture.h"
#include "baker/cube/opened_cubes.h"
#include "baker/cube/prefilter.h"
#include "baker/door/solve_change.h"
#include "baker/grid/trace_grid.h"
#include "baker/math/dering.h"
#include "baker/solver/solve_level.h"

namespace probekiln {
namespace {

constexpr struct {
  double surface_path = 1.1;  // Rays from a probe run close together, and are faster.
  double paths_a_site = 0.3;  // Of a lightmap, times the inverse square of the target error.
} costing;

}  // namespace

Baker::Baker(const TracedScene& scene, const TraceSettings& settings, const std::optional<std::string>& group,
             const Progress& progress)
    : Baker(scene, settings, group, std::span<const std::uint8_t>()) {
  if (settings.method == Method::reference) progress.advance(1);
  if (settings.method == Method::fast) cache_.emplace(solve_level(scene_, settings, progress));
}

Baker::Baker(const TracedScene& scene, const TraceSettings& settings, const std::optional<std::string>& group,
             std::span<const std::uint8_t> solved)
    : settings_(settings),
      whole_(scene),
      group_scene_(group ? std::make_unique<TracedScene>(scene, *group) : nullptr),
      scene_(group ? *group_scene_ : scene) {
  if (!solved.empty()) cache_.emplace(load_solved(scene_, solved));
}

std::vector<std::uint8_t> Baker::solved_light() const {
  return cache_ ? save_solved(*cache_) : std::vector<std::uint8_t>();
}

void Baker::add_changes(std::span<const MaskedLamp> masked, const Progress& progress) {
  shadowmask_ = Shadowmask(whole_, masked);
  doors_.reserve(scene_.geometry.scene().doors.size());
  for (std::uint32_t door = 0; door < scene_.geometry.scene().doors.size(); ++door)
    doors_.emplace_back(scene_, door);
  parallel_each(cache_ ? doors_.size() : 0, [&](std::size_t i) {
    doors_[i].change = solve_change(doors_[i], cube_tracer(), settings_, progress);
  });
}

PathTracer Baker::tracer() const {
  return PathTracer(scene_, cache_ ? probe_approximations(*cache_, settings_) : Approximations{}, &caustics_);
}

PathTracer Baker::cube_tracer() const {
  return PathTracer(scene_, cache_ ? surface_approximations(*cache_, settings_) : Approximations{},
                    &caustics_);
}

BlockLight Baker::bake_block(const GridSpec& spec, const GridLayout& layout, std::size_t block,
                             const Progress& progress) const {
  return trace_block(tracer(), spec, layout, block, settings_, progress, doors_, shadowmask_);
}

SurfacePart Baker::bake_surface_part(const SurfaceJob& job, std::size_t part,
                                     const Progress& progress) const {
  const Approximations approximations =
      cache_ ? lightmap_approximations(*cache_, settings_) : Approximations{};
  return trace_surface_part(PathTracer(scene_, approximations, &caustics_), job,
                            *surface_meshes_.find_or_make(scene_, job), part, settings_, progress, doors_,
                            shadowmask_);
}

BakedCube Baker::capture(const PathTracer& tracer, const ReflectionSpec& spec,
                         const Progress& progress) const {
  Capture captured = capture_cube(tracer, spec, settings_, progress.part(0.9));
  BakedCube baked = prefilter(std::move(captured.cube), spec, progress.part(0.1));
  baked.accuracy = captured.accuracy;
  return baked;
}

BakedCube Baker::bake_reflection(const ReflectionSpec& spec, const Progress& progress) const {
  return capture(cube_tracer(), spec, progress);
}

// Each state is captured with the same numbers, so most of their noise is the same, and cancels between them.
CubeStates Baker::bake_reflection_states(const ReflectionSpec& spec, const Progress& progress) const {
  CubeStates states{bake_reflection(spec, progress)};
  for (const OpenDoor* door : doors_in_view(doors_, tracer(), states.shut, settings_))
    states.opened.emplace_back(door->number, capture(door->tracer(cube_tracer()), spec, progress.part(0)));
  return states;
}

double Baker::block_cost(const GridSpec& spec, const GridLayout& layout, std::size_t block,
                         const Progress& progress) const {
  return expect_block_paths(tracer(), spec, layout, block, settings_, progress);
}

double Baker::surface_part_cost(const SurfaceSpec& spec, std::size_t part) const {
  const double sites =
      spec.is_mapped()
          ? 1.0 * spec.extent(part).x * spec.extent(part).y
          : static_cast<double>(std::min<std::size_t>(SurfaceSpec::part_vertices,
                                                      spec.vertex_count - part * SurfaceSpec::part_vertices));
  return costing.surface_path * sites * costing.paths_a_site / square(settings_.target_error);
}

double Baker::reflection_cost(const ReflectionSpec& spec, const Progress& progress) const {
  return costing.surface_path * expect_cube_cost(cube_tracer(), spec, settings_, progress);
}

BakedCube bake_sky(const Sky& sky, const CubeSettings& settings, const Progress& progress) {
  BakedCube baked =
      prefilter(sky_to_cube(sky, settings.resolution), {.name = "sky", .cube = settings}, progress);
  baked.sun = find_sky_sun(SkyLight(sky));
  if (baked.sun) baked.deringed_sh = dering(baked.sh, baked.sun->toward, baked.sun->irradiance);
  return baked;
}

}  // namespace probekiln
