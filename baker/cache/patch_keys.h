// What a patch is looked up by: its cell, its cell's size, and which of 26 ways it faces.
#pragma once

#include "baker/cache/cell_sizes.h"
#include "baker/scene/geometry/packets.h"

namespace probekiln {

// In cells. Walls tend to stand at round numbers, and one on a cell's face would flicker between two cells.
constexpr float lattice_shift = 0.3719F;
constexpr float facing_sine = 0.383F;  // Of 22.5 degrees.

// These have no branches, so that loops of them vectorise.
inline int cell_along(float coordinate, float inverse_side) {
  const float at = std::min(std::max(-1e9F, coordinate * inverse_side + lattice_shift), 1e9F);
  const auto whole = static_cast<int>(at);
  return whole - (at < static_cast<float>(whole) ? 1 : 0);
}

inline std::uint32_t facing_along(float normal) {
  return (normal > facing_sine ? 1U : 0U) + (normal >= -facing_sine ? 1U : 0U);
}

struct PatchKey {
  std::uint32_t hash = 0, check = 0;  // The first picks a slot, and the second tells keys apart.

  PatchKey() = default;
  PatchKey(std::uint32_t x, std::uint32_t y, std::uint32_t z, int step, std::uint32_t facing) {
    const std::uint32_t kind = static_cast<std::uint32_t>(step) * 32 + facing;
    hash = x * 0x9e3779b1 + y * 0x85ebca77 + z * 0xc2b2ae3d + kind * 0x27d4eb2f;
    hash = (hash ^ hash >> 15) * 0x2c1b3c6d;
    hash ^= hash >> 14;
    check = x * 0x165667b1 + y * 0xd3a2646d + z * 0xfd7046c5 + kind * 0xb55a4f09;
  }
  PatchKey(glm::vec3 position, glm::vec3 normal, CellSize size)
      : PatchKey(cell_along(position.x, size.inverse), cell_along(position.y, size.inverse),
                 cell_along(position.z, size.inverse), size.step,
                 facing_along(normal.x) + 3 * facing_along(normal.y) + 9 * facing_along(normal.z)) {}

  bool operator==(const PatchKey&) const = default;
};

// A world axis that is the same for all the normals of a patch, and is along none of them.
inline int tangent_axis(glm::vec3 normal) {
  return std::abs(normal.x) > facing_sine ? 1 : std::abs(normal.y) > facing_sine ? 2 : 0;
}

// Which half of its cell a coordinate is in.
inline int half_along(float coordinate, float inverse_side) {
  return cell_along(2 * coordinate + lattice_shift / inverse_side, inverse_side) & 1;
}

// Which quarter of its patch a point is in.
inline int quarter_of(glm::vec3 position, glm::vec3 normal, CellSize size) {
  const int axis = tangent_axis(normal);
  return half_along(position[axis], size.inverse) + 2 * half_along(position[(axis + 1) % 3], size.inverse);
}

// The same for a packet of hits, and the bin of each ray.
struct KeyPacket {
  // Given. The normals may have any length and side, and are left as unit vectors that face the rays.
  VectorPacket<3> positions, normals;
  Packet<float> inverse_sides;
  Packet<int> steps;

  Packet<std::uint32_t> hashes, checks;
  Packet<int> bins, quarters;

  [[nodiscard]] PatchKey operator[](std::size_t lane) const {
    PatchKey key;
    key.hash = hashes[lane];
    key.check = checks[lane];
    return key;
  }
};

void find_keys(const VectorPacket<3>& directions, KeyPacket& keys);

}  // namespace probekiln
