// Joins the listed entries with the automatic ones.
#include "pipeline/placement.h"

#include "formats/bake_file/placements.h"
#include "scenes/model/bounds.h"

namespace probekiln {
namespace {

constexpr const char* automatic_name = "auto";

GridSpec grid_over(const WorldBounds& bounds) {
  constexpr double probe_budget = 2048;
  const glm::dvec3 size = bounds.size();
  const auto counts_at = [&](double cell) { return glm::round(size / cell) + 1.0; };
  double cell = std::max({size.x, size.y, size.z}) / 64;
  for (glm::dvec3 n = counts_at(cell); n.x * n.y * n.z > probe_budget; n = counts_at(cell)) cell *= 1.02;

  // The outer probes stand just inside the bounds, so that they do not lie in the outer walls' planes.
  GridSpec grid{automatic_name};
  const glm::dvec3 cells = counts_at(cell) - 1.0;
  grid.counts = cells + 1.0;
  grid.spacing = glm::mix(glm::dvec3(cell), size / (cells + 0.1), glm::greaterThan(cells, glm::dvec3(0)));
  grid.origin = bounds.center() - grid.spacing * cells / 2.0;
  return grid;
}

ReflectionSpec probe_in(const WorldBounds& bounds, const CubeSettings& cube) {
  const glm::dvec3 half = glm::max(bounds.size() / 2.0, glm::length(bounds.size()) / 100);
  ReflectionSpec probe{automatic_name, bounds.center(), {{bounds.center(), half}}};
  probe.volume.margin.fill(std::min({half.x, half.y, half.z}) / 10);
  probe.projection = probe.volume.box;
  probe.cube = cube;
  return probe;
}

}  // namespace

Plan place_probes(const BakeConfig& config, const Scene& scene) {
  Plan plan{config.grids.listed, config.reflections.listed};
  WorldBounds bounds;
  for (const WorldBounds& box : instance_bounds(scene)) bounds.add(box);
  const bool has_extent = !bounds.empty() && glm::length(bounds.size()) > 1e-6;
  if (config.grids.automatic && has_extent) {
    GridSpec grid = grid_over(bounds);
    for (const GridSpec& other : plan.grids) grid.priority = std::min(grid.priority, other.priority - 1);
    plan.grids.push_back(grid);
  }
  if (config.reflections.automatic && has_extent) {
    ReflectionSpec probe = probe_in(bounds, config.cube);
    for (const ReflectionSpec& other : plan.reflections) {
      probe.volume.priority = std::min(probe.volume.priority, other.volume.priority - 1);
    }
    plan.reflections.push_back(probe);
  }
  check_placements(plan.grids, plan.reflections);
  return plan;
}

}  // namespace probekiln
