// Joins the listed entries with the markers and the automatic ones.
#include "pipeline/placement.h"

#include "formats/bake_file/placements.h"
#include "formats/markers/markers.h"
#include "pipeline/automatic_placement.h"
#include "scenes/input/errors.h"
#include "scenes/input/files.h"

namespace probekiln {
namespace {

template <typename Spec>
void check_automatic_name_is_free(const std::vector<Spec>& specs, const char* kind, const char* list) {
  for (const Spec& spec : specs) {
    if (ascii_lower(spec.name) != automatic_name) continue;
    fail(
        R"(a {} is named "{}", which "auto" needs for its own; rename the entry or the marker, or give "{}" without "auto")",
        kind, spec.name, list);
  }
}

std::vector<GridSpec> place_grids(const BakeConfig& config, const Scene& scene, Warnings& warnings) {
  std::vector<GridSpec> grids = config.grids.listed;
  if (config.grids.markers) add_grid_markers(scene, grids, warnings);
  if (config.grids.automatic) {
    check_automatic_name_is_free(grids, "grid", "grids");
    add_automatic_grid(scene, grids);
  }
  return grids;
}

std::vector<ReflectionSpec> place_reflections(const BakeConfig& config, const Scene& scene,
                                              Warnings& warnings) {
  std::vector<ReflectionSpec> probes = config.reflections.listed;
  for (const ReflectionSpec& probe : probes) {
    within(fmt::format("reflection probe \"{}\"", probe.name), [&] { check_layers(probe, scene.layers); });
  }
  if (config.reflections.markers) add_reflection_markers(scene, config.cube, probes, warnings);
  if (config.reflections.automatic) {
    check_automatic_name_is_free(probes, "reflection probe", "reflections");
    add_automatic_reflection(scene, config.cube, probes);
  }
  return probes;
}

}  // namespace

Plan place_probes(const BakeConfig& config, const Scene& scene, bool one_resolution, Warnings& warnings) {
  Plan plan{place_grids(config, scene, warnings), place_reflections(config, scene, warnings)};
  if (one_resolution) {
    for (ReflectionSpec& probe : plan.reflections) probe.cube.resolution = config.cube.resolution;
  }
  check_placements(plan.grids, plan.reflections);
  return plan;
}

}  // namespace probekiln
