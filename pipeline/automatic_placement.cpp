// Covers the level's bounding box.
#include "pipeline/automatic_placement.h"

#include "scenes/model/bounds.h"

namespace probekiln {
namespace {

// Neighbouring levels have bakes of their own.
std::optional<WorldBounds> own_bounds(const Scene& scene) {
  const std::vector<WorldBounds> boxes = instance_bounds(scene);
  WorldBounds bounds;
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    const int node = scene.instances[i].node;
    if (node < 0 || !scene.nodes[node].is_context) bounds.add(boxes[i]);
  }
  if (bounds.empty() || glm::length(bounds.size()) <= 1e-6) return std::nullopt;
  return bounds;
}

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

void add_automatic_grid(const Scene& scene, std::vector<GridSpec>& grids) {
  const std::optional<WorldBounds> bounds = own_bounds(scene);
  if (!bounds) return;
  GridSpec grid = grid_over(*bounds);
  for (const GridSpec& other : grids) grid.priority = std::min(grid.priority, other.priority - 1);
  grids.push_back(grid);
}

void add_automatic_reflection(const Scene& scene, const CubeSettings& cube,
                              std::vector<ReflectionSpec>& reflections) {
  const std::optional<WorldBounds> bounds = own_bounds(scene);
  if (!bounds) return;
  ReflectionSpec probe = probe_in(*bounds, cube);
  for (const ReflectionSpec& other : reflections) {
    probe.volume.priority = std::min(probe.volume.priority, other.volume.priority - 1);
  }
  reflections.push_back(probe);
}

}  // namespace probekiln
