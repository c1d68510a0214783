// Scatters points over the cells of the grid that the level would be given, and looks around from each.
#include "baker/placement/free_space.h"

#include "baker/placement/automatic_grids.h"
#include "baker/placement/measures.h"
#include "baker/space/detail_cells.h"
#include "baker/space/solids.h"
#include "baker/work/parallel.h"

namespace probekiln {
namespace {

// Indoors, at least this share of the view is closed.
constexpr double closed_share = 0.72;

// Outdoors, what is above this share of the level's height is a roof.
constexpr double roof_share = 0.5;

}  // namespace

std::optional<FreePoint> free_point(const Stage& stage, const LevelShape& shape, glm::dvec3 world) {
  const glm::vec3 position = stage.geometry.from_world(world);
  const auto scale = static_cast<float>(shape.reach) / 8;
  const auto ground = first_contact(stage, position, {0, -1, 0});
  if (!ground || touched_face(stage, position, scale / 100)) return {};
  const Surroundings around(stage, position);
  if (around.is_buried(scale)) return {};
  const std::vector<Contact>& contacts = around.contacts();
  const bool is_indoors = static_cast<double>(contacts.size()) >= closed_share * Surroundings::ray_count;
  const double roofs = shape.core.low.y + roof_share * shape.core.size().y + scale / 10;
  if (!is_indoors && world.y - ground->distance > roofs) return {};
  return FreePoint{position, world, contacts.empty() ? ground->distance : contacts[0].distance,
                   ground->distance, is_indoors};
}

std::vector<FreePoint> free_points(const Stage& stage, const LevelShape& shape, std::uint32_t count,
                                   const Progress& progress) {
  const GridSpec grid = automatic_grids(stage, shape, 8 * count, progress)[0];
  const std::vector<std::uint32_t> cells =
      grid.keep == Keep::detail ? detail_cells(stage, {stage.geometry, grid}) : std::vector<std::uint32_t>();
  const std::size_t cell_count = cells.empty() ? grid.cell_count() : cells.size();
  std::vector<std::optional<FreePoint>> found(count);
  parallel_each(count, [&](std::size_t i) {
    progress.check();
    Sampler sampler(0, static_cast<std::uint32_t>(i));
    const auto pick = static_cast<std::size_t>(double{sampler.next()} * static_cast<double>(cell_count));
    const glm::vec2 flat = sampler.next2();
    const glm::dvec3 cell =
        glm::dvec3(grid.cell(cells.empty() ? pick : cells[pick])) + glm::dvec3(flat, sampler.next());
    found[i] = free_point(stage, shape, rounded(grid.position(cell - 0.5), grid.spacing.x));
  });
  std::vector<FreePoint> points;
  for (const std::optional<FreePoint>& point : found) {
    if (point) points.push_back(*point);
  }
  return points;
}

}  // namespace probekiln
