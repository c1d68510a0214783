// Greedy clustering, four cells at a time.
#include "baker/cube/cluster_tree.h"

#include <numeric>

#include "baker/cpu/parallel.h"

namespace probekiln {
namespace {

constexpr struct {
  // Each of these alone makes two surfaces differ: in widths of a cell, the height of one over the other's
  // plane and their distance; the shortfall of the cosine between them; and the step in roughness.
  float height = 0.3F, distance = 8, turn = 0.15F, roughness = 0.25F;
} clustering;

constexpr std::uint32_t clusters_a_cell = 6;

// 1 where they begin to differ.
float mismatch(const Cluster& a, const Cluster& b, float width) {
  const glm::vec3 offset = (b.position - a.position) * (1 / width);
  return square(glm::dot(offset, a.normal + b.normal) * (0.5F / clustering.height)) +
         glm::dot(offset, offset) * (1 / square(clustering.distance)) +
         (1 - glm::dot(a.normal, b.normal)) * (1 / clustering.turn) +
         square((a.roughness - b.roughness) * (1 / clustering.roughness));
}

// The cell may be one step beyond the face's edge.
std::size_t cell_index(int face, int x, int y, int size) {
  if (x >= 0 && y >= 0 && x < size && y < size) return cube::texel_index(face, x, y, size);
  return texel_toward(cube_direction(face, glm::vec2(x, y) + 0.5F, size), size);
}

struct CellPlace {
  int face, x, y;

  CellPlace(std::size_t cell, int size)
      : face(static_cast<int>(cell / size / size)),
        x(static_cast<int>(cell % size)),
        y(static_cast<int>(cell / size % size)) {}
};

// Calls visit(cluster) for those of the finer tier that are in a cell of the coarser.
template <typename Visit>
void visit_within(const CubeTier& fine, std::size_t cell, Visit visit) {
  const CellPlace place(cell, fine.size / 2);
  for (int row = 0; row < 2; ++row) {
    const std::size_t first = cube::texel_index(place.face, 2 * place.x, 2 * place.y + row, fine.size);
    for (std::uint32_t i = fine.starts[first]; i < fine.starts[first + 2]; ++i) visit(i);
  }
}

// Numbers the parents from 0 within the cell, and returns how many there are.
std::uint32_t choose_parents(CubeTier& fine, std::size_t cell) {
  std::array<const Cluster*, clusters_a_cell> founders{};
  std::uint32_t count = 0;
  visit_within(fine, cell, [&](std::uint32_t child) {
    const Cluster& cluster = fine.clusters[child];
    float least = infinity;
    for (std::uint32_t k = 0; k < count; ++k) {
      const float found = mismatch(*founders[k], cluster, founders[k]->width + cluster.width);
      if (found < least) fine.parents[child] = k;
      least = std::min(least, found);
    }
    if (least < 1 || count == clusters_a_cell) return;
    fine.parents[child] = count;
    founders[count++] = &cluster;
  });
  return count;
}

Cluster mean_of(const CubeTier& fine, std::span<const std::uint32_t> children) {
  const Cluster& first = fine.clusters[children[0]];
  Cluster sum{glm::vec3(0), 0, first.normal * 1e-3F, 0, 0};
  for (const std::uint32_t child : children) {
    const Cluster& cluster = fine.clusters[child];
    sum.position += (cluster.position - first.position) * cluster.texels;
    sum.width += cluster.width * cluster.texels;
    sum.normal += cluster.normal * cluster.texels;
    sum.roughness += cluster.roughness * cluster.texels;
    sum.texels += cluster.texels;
  }
  return {first.position + sum.position / sum.texels, 2 * sum.width / sum.texels, glm::normalize(sum.normal),
          sum.roughness / sum.texels, sum.texels};
}

// Calls body(cell) for each, a row at a time.
template <typename Body>
void each_cell(int size, Body body) {
  parallel_each(std::size_t{cube::face_count} * size, [&](std::size_t row) {
    for (std::size_t cell = row * size; cell < (row + 1) * size; ++cell) body(cell);
  });
}

CubeTier coarsen(CubeTier& fine) {
  CubeTier coarse{.size = fine.size / 2};
  coarse.starts.resize(cube::texel_index(cube::face_count, 0, 0, coarse.size) + 1);
  std::vector<std::uint32_t> first_children(coarse.starts.size());
  fine.parents.resize(fine.clusters.size());
  each_cell(coarse.size, [&](std::size_t cell) {
    coarse.starts[cell + 1] = choose_parents(fine, cell);
    visit_within(fine, cell, [&](std::uint32_t) { ++first_children[cell + 1]; });
  });
  std::partial_sum(coarse.starts.begin(), coarse.starts.end(), coarse.starts.begin());
  std::partial_sum(first_children.begin(), first_children.end(), first_children.begin());
  coarse.clusters.resize(coarse.starts.back());
  coarse.children.resize(fine.clusters.size());
  coarse.child_starts.resize(coarse.clusters.size() + 1, static_cast<std::uint32_t>(fine.clusters.size()));
  each_cell(coarse.size, [&](std::size_t cell) {
    visit_within(fine, cell, [&](std::uint32_t child) { fine.parents[child] += coarse.starts[cell]; });
    std::uint32_t end = first_children[cell];
    for (std::uint32_t parent = coarse.starts[cell]; parent < coarse.starts[cell + 1]; ++parent) {
      const std::uint32_t first = coarse.child_starts[parent] = end;
      visit_within(fine, cell, [&](std::uint32_t child) {
        if (fine.parents[child] == parent) coarse.children[end++] = child;
      });
      coarse.clusters[parent] = mean_of(fine, {&coarse.children[first], end - first});
    }
  });
  return coarse;
}

void find_taps(CubeTier& fine, const CubeTier& coarse) {
  fine.taps.resize(fine.clusters.size());
  each_cell(fine.size, [&](std::size_t cell) {
    const CellPlace place(cell, fine.size);
    const glm::vec2 at = (glm::vec2(place.x, place.y) + 0.5F) / static_cast<float>(fine.size);
    for (std::uint32_t i = fine.starts[cell]; i < fine.starts[cell + 1]; ++i)
      fine.taps[i] = coarse.interpolate(place.face, at, fine.clusters[i]);
  });
}

}  // namespace

// The weights never reach zero, so that a surface with no match still gets the nearest.
ClusterTaps CubeTier::interpolate(int face, glm::vec2 at, const Cluster& surface) const {
  const glm::vec2 place = at * static_cast<float>(size) + 0.5F;
  const glm::ivec2 high(place);
  const glm::vec2 fraction = place - glm::vec2(high);
  ClusterTaps found;
  std::size_t count = 0;
  for (int corner = 0; corner < 4; ++corner) {
    const std::size_t cell = cell_index(face, high.x - corner % 2, high.y - corner / 2, size);
    const float bilinear =
        (corner % 2 ? 1 - fraction.x : fraction.x) * (corner / 2 ? 1 - fraction.y : fraction.y) + 1e-3F;
    float texels = 0;
    for (std::uint32_t i = starts[cell]; i < starts[cell + 1]; ++i)
      texels = std::max(texels, clusters[i].texels);
    for (std::uint32_t i = starts[cell]; i < starts[cell + 1]; ++i) {
      const float apart = std::min(mismatch(clusters[i], surface, clusters[i].width), 1e4F);
      const ClusterTap tap{i, bilinear * clusters[i].texels / (texels * square(1 + 2 * square(apart)))};
      ClusterTap& slot =
          count < found.size() ? found[count++] : *std::ranges::min_element(found, {}, &ClusterTap::weight);
      if (tap.weight > slot.weight) slot = tap;
    }
  }
  return found;
}

void grow_tiers(std::vector<CubeTier>& tiers) {
  while (tiers.back().size > 2) tiers.push_back(coarsen(tiers.back()));
  for (std::size_t i = 1; i + 1 < tiers.size(); ++i) find_taps(tiers[i], tiers[i + 1]);
}

}  // namespace probekiln
