// Doors: parts of a level that the game opens. The level holds them shut.
#pragma once

#include <cstdint>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>
#include <optional>
#include <string>

namespace probekiln {

// How a node is said to open, in the world's axes. With no turn and no move, it opens as it is animated.
struct DoorMark {
  std::optional<glm::dquat> turn;
  std::optional<glm::dvec3> move, hinge;
  bool is_sure = true;  // Or it is from bare extras, which may be another tool's.
};

struct Door {
  std::string name;
  std::uint32_t node = 0;  // Its index in the file.
};

// A part of a door that moves as one body: it turns about the hinge, and the hinge shifts.
struct Leaf {
  std::uint32_t door = 0;
  glm::dvec3 hinge{0}, axis{0, 1, 0}, shift{0};
  double angle = 0;

  // From the world with it shut.
  [[nodiscard]] glm::dmat4 motion(double opening = 1) const {
    return glm::translate(
        glm::rotate(glm::translate(glm::dmat4(1), hinge + shift * opening), angle * opening, axis), -hinge);
  }
};

}  // namespace probekiln
