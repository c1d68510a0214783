// Joins the listed entries with the markers.
#include "pipeline/placement.h"

#include "formats/bake_file/placements.h"
#include "formats/markers/markers.h"
#include "scenes/input/errors.h"

namespace probekiln {
namespace {

std::vector<GridSpec> place_grids(const BakeConfig& config, const Scene& scene, Warnings& warnings) {
  std::vector<GridSpec> grids = config.grids.listed;
  if (config.grids.markers) add_grid_markers(scene, grids, warnings);
  return grids;
}

std::vector<ReflectionSpec> place_reflections(const BakeConfig& config, const Scene& scene,
                                              Warnings& warnings) {
  std::vector<ReflectionSpec> probes = config.reflections.listed;
  for (const ReflectionSpec& probe : probes) {
    within(fmt::format("reflection probe \"{}\"", probe.name), [&] { check_layers(probe, scene.layers); });
  }
  if (config.reflections.markers) add_reflection_markers(scene, config.cube, probes, warnings);
  return probes;
}

}  // namespace

Plan place_probes(const BakeConfig& config, const Scene& scene, bool one_resolution, Warnings& warnings) {
  Plan plan{place_grids(config, scene, warnings), place_reflections(config, scene, warnings), config.reach};
  add_reach_markers(scene, plan.reach, warnings);
  if (one_resolution) {
    for (ReflectionSpec& probe : plan.reflections) probe.cube.resolution = config.cube.resolution;
  }
  check_placements(plan.grids, plan.reflections);
  return plan;
}

}  // namespace probekiln
