// Finds the cells of a grid that are in the air around where a player can stand.
#pragma once

#include "baker/grid/sites/lattice.h"
#include "baker/reach/reach.h"

namespace probekiln {

class ReachedCells {
 public:
  // All three must outlive this.
  ReachedCells(const TracedScene& scene, const Reach& reach, const Lattice& lattice);

  // Those in spaces no larger than the grid's `largest_space`, and their neighbours: their numbers, rising.
  [[nodiscard]] std::vector<std::uint32_t> kept() const;

  // Whether a point in or near a cell is in that air.
  [[nodiscard]] bool has(glm::ivec3 cell, glm::vec3 point) const;
  [[nodiscard]] bool is_excluded(glm::vec3 point) const;

 private:
  static constexpr std::uint32_t none = 0xffffffff;

  std::vector<std::uint32_t> seed();
  std::vector<std::uint32_t> spread(std::span<const std::uint32_t> from);

  const TracedScene& scene_;
  const Reach& reach_;
  const Lattice& lattice_;
  std::vector<std::uint32_t> spots_;  // For each cell: the spot that reaches it, or else a near one.
  std::vector<bool> is_reached_;
};

}  // namespace probekiln
