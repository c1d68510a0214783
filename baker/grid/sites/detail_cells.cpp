// Marks the cells around steep triangles, then floods from them through covered space.
#include "baker/grid/sites/detail_cells.h"

#include <utility>

#include "baker/cpu/parallel.h"
#include "baker/reach/walls.h"
#include "baker/scene/solids.h"

namespace probekiln {
namespace {

using Marks = std::vector<std::uint8_t>;

// A triangle, cut by up to six planes.
struct Polygon {
  std::array<glm::vec3, 12> points;
  int count = 0;

  // The part on one side of a plane across an axis.
  [[nodiscard]] Polygon cut(int axis, float at, float side) const {
    Polygon part;
    for (int i = 0; i < count && part.count + 2 <= std::ssize(points); ++i) {
      const glm::vec3 a = points[i], b = points[(i + 1) % count];
      const float from = (a[axis] - at) * side, to = (b[axis] - at) * side;
      if (from >= 0) part.points[part.count++] = a;
      if (from * to < 0) part.points[part.count++] = glm::mix(a, b, from / (from - to));
    }
    return part;
  }
};

// Marks the lowest corner of each cell from `low` to `high` that the polygon crosses.
void mark_crossed(const Polygon& polygon, glm::ivec3 low, glm::ivec3 high, const GridSpec& spec,
                  Marks& marks) {
  Bounds box;
  for (int i = 0; i < polygon.count; ++i) box.add(polygon.points[i]);
  const glm::vec3 first = glm::max(glm::floor(box.low), glm::vec3(low)),
                  last = glm::min(glm::floor(box.high), glm::vec3(high));
  if (!glm::all(glm::lessThanEqual(first, last))) return;
  low = first;
  high = last;
  if (low == high) {
    marks[spec.number(glm::max(low, 0))] = 1;
    return;
  }
  const int axis = major_axis(high - low), middle = low[axis] + (high[axis] - low[axis] + 1) / 2;
  glm::ivec3 below = high, above = low;
  below[axis] = middle - 1;
  above[axis] = middle;
  mark_crossed(polygon.cut(axis, static_cast<float>(middle), -1), low, below, spec, marks);
  mark_crossed(polygon.cut(axis, static_cast<float>(middle), 1), above, high, spec, marks);
}

Marks mark_walls(const Geometry& geometry, const Lattice& lattice) {
  Marks marks(lattice.spec.cell_count());
  for (const Part& part : geometry.shut_parts()) {
    for (std::uint32_t i = 0; i < part.mesh->triangles.size(); ++i) {
      const auto [a, b, c] = part.corners(i);
      if (!is_steep(glm::cross(b - a, c - a))) continue;
      mark_crossed({{lattice.to_cells(a), lattice.to_cells(b), lattice.to_cells(c)}, 3}, glm::ivec3(-1),
                   lattice.spec.counts - 1, lattice.spec, marks);
    }
  }
  return marks;
}

// The inside of a slab of ground is between two surfaces too, but shows the backs of both and has no light.
bool is_covered(const TracedScene& scene, glm::vec3 point) {
  const auto above = first_contact(scene, point, {0, 1, 0});
  const auto below = above ? first_contact(scene, point, {0, -1, 0}) : std::nullopt;
  if (!below) return false;
  Sampler sampler(0, 0);
  return above->surface.is_front || below->surface.is_front || finds_light(scene, below->surface, sampler);
}

}  // namespace

std::vector<std::uint32_t> detail_cells(const TracedScene& scene, const Lattice& lattice) {
  const GridSpec& spec = lattice.spec;
  const Marks walls = mark_walls(scene.geometry, lattice);
  Marks kept(walls.size());
  std::vector<std::uint32_t> cells;
  const auto keep_around = [&](std::uint32_t center) {
    const auto keep = [&](std::uint32_t number, glm::ivec3) {
      if (!std::exchange(kept[number], 1)) cells.push_back(number);
    };
    keep(center, {});
    lattice.each_neighbour(spec.cell(center), keep);
  };
  for (std::uint32_t number = 0; number < walls.size(); ++number) {
    for (int corner = 0; walls[number] && corner < 8; ++corner)
      keep_around(spec.number(glm::min(spec.cell(number) + corner_step(corner), spec.counts - 1)));
  }
  for (std::size_t first = 0; first < cells.size();) {
    Marks covered(cells.size() - first);
    parallel_each(covered.size(), [&](std::size_t i) {
      covered[i] = is_covered(scene, lattice.point(spec.cell(cells[first + i]))) ? 1 : 0;
    });
    for (const std::uint8_t is_under_a_roof : covered) {
      if (is_under_a_roof) keep_around(cells[first]);
      ++first;
    }
  }
  std::ranges::sort(cells);
  return cells;
}

}  // namespace probekiln
