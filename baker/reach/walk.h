// Covers a level's floors with the spots where a player could stand, and finds which can be walked between.
#pragma once

#include <span>

#include "baker/model/progress.h"
#include "baker/reach/outlook.h"

namespace probekiln {

constexpr float eye_fraction = 0.92F;   // Of the player's height.
constexpr float scenery_distance = 24;  // In heights of the player, from the rest of the level.

struct Spot {
  glm::vec3 floor;  // In the tracer's space, as is all else here.
  float side;       // Of the square of floor that it stands for.
  float size;       // Of the space that it is in, which sets how fine a grid should be.
  Outlook outlook;
  std::uint32_t region = 0;  // Spots that can be walked between have the same.

  // A bit for each of the four ways from here: those that cannot be walked, and those that drop to a lower
  // floor.
  std::uint8_t ends = 0, drops = 0;
  bool is_at_a_pit = false;  // Beside it is a roof with nothing at all below.
  bool is_start = false;

  [[nodiscard]] float area() const { return side * side; }
};

struct WalkRules {
  glm::mat3 axes;
  float player_height;
  std::span<const Box> excluded;
};

// From each start, and from the foot of each wall, as far as there is a wall near or a roof above.
std::vector<Spot> walk_level(const TracedScene& scene, const WalkRules& rules,
                             std::span<const glm::vec3> starts, std::span<const SurfacePoint> walls,
                             const Progress& progress);

// Nothing if the player does not fit there.
std::optional<Spot> stand_at(const TracedScene& scene, const WalkRules& rules, glm::vec3 floor, float side);

}  // namespace probekiln
