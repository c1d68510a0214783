// How large the cells are that surfaces are cut into, from place to place.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "baker/model/archive.h"
#include "scenes/model/bounds.h"

namespace probekiln {

// Sizes come in steps of half an octave, so that neighbouring places often share one lattice.
struct CellSize {
  int step = 0;
  float side = 1, inverse = 1;

  static CellSize of_step(int step);
  static CellSize nearest(float side);
};

// How much room there is at a point of a surface.
struct Clearance {
  glm::vec3 position;
  float reach;  // How far it can see. Infinite in the open.
};

// An octree whose leaves are about as large as the rooms in them, with cells that are a fraction of that.
class ZonedSizes {
 public:
  ZonedSizes() = default;  // To be loaded.
  ZonedSizes(const Bounds& bounds, std::vector<Clearance> points, float fraction_of_reach);

  [[nodiscard]] CellSize at(glm::vec3 position) const {
    const glm::ivec3 box(glm::clamp((position - low_) * boxes_a_unit_, 0.0F, float{boxes_a_side - 1}));
    const Zone* zone = &zones_[shortcuts_[box.x + boxes_a_side * (box.y + boxes_a_side * box.z)]];
    while (zone->first_child > 0) zone = &zones_[zone->first_child + octant_of(position, zone->center)];
    return zone->size;
  }

 private:
  static constexpr int boxes_a_side = 32;

  static int octant_of(glm::vec3 position, glm::vec3 center) {
    return (position.x > center.x ? 1 : 0) | (position.y > center.y ? 2 : 0) |
           (position.z > center.z ? 4 : 0);
  }

  struct Zone {
    glm::vec3 center;
    float half_side;
    std::uint32_t first_child = 0;  // Of eight, or 0 in a leaf.
    CellSize size;
  };

  void build(std::uint32_t zone, std::span<Clearance> points, float inherited);

  float fraction_of_reach_ = 0;
  std::vector<Zone> zones_;

  // The deepest zone that holds each box of an even lattice, which saves most of the descent.
  std::vector<std::uint32_t> shortcuts_;
  glm::vec3 low_{0};
  float boxes_a_unit_ = 0;

  friend auto fields(ZonedSizes& sizes) {
    return std::tie(sizes.zones_, sizes.shortcuts_, sizes.low_, sizes.boxes_a_unit_);
  }
};

}  // namespace probekiln
