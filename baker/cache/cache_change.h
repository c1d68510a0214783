// What an open door adds to the radiance cache of the level with its doors shut. It may be negative.
#pragma once

#include <glm/vec3.hpp>
#include <vector>

namespace probekiln {

struct PatchChange {
  glm::vec3 bounce{0};             // Irradiance.
  glm::vec3 diffuse{0}, gloss{0};  // Radiance, the same in every direction.
  bool matters = false;            // Beside the light that the patch had.
};

struct CacheChange {
  std::vector<std::uint32_t> slots;  // For each patch. Those that the door does not reach share the first.
  std::vector<PatchChange> changes{1};

  const PatchChange& operator[](std::uint32_t patch) const { return changes[slots[patch]]; }
};

}  // namespace probekiln
