// What someone sees who stands on a floor and looks around.
#pragma once

#include "baker/scene/solids.h"

namespace probekiln {

// Anything that is in a player's way, glass included.
std::optional<Contact> first_obstacle(const TracedScene& scene, glm::vec3 origin, glm::vec3 direction,
                                      float length = infinity);

inline bool has_clear_way(const TracedScene& scene, glm::vec3 from, glm::vec3 to) {
  return from == to || !scene.intersector.is_blocked({from, to - from, 1});
}

constexpr glm::vec3 upward(0, 1, 0);

struct Outlook {
  // `axes` are the level's. Nothing further off than `horizon` counts, so scenery changes none of this.
  Outlook(const TracedScene& scene, const glm::mat3& axes, glm::vec3 floor, float eye_height, float horizon);

  // The space, over the heads of any furniture. Its height is that of the ceiling, or of the walls if it has
  // none, and 0 if it has neither. Its crest is about the highest of them.
  float height = 0, crest = 0, width = infinity, length = infinity;

  float span = 0;      // Twice the mean distance of the walls, on the sides that are not open to the sky.
  float headroom = 0;  // Straight up, or 0 under the sky.

  // At eye level: the nearest wall, and the least width.
  float nearest = infinity, narrowest = infinity;

  // Fractions of the compass: with a wall, and with a wall or a ceiling of about `height`.
  float walled = 0, even = 0;

  // Likewise with a lower floor close by, and with a wall that goes up to the horizon.
  float raised = 0, towering = 0;

  // Of the view overhead, what is closed.
  float roofed = 0;

  // Of what is seen: upright walls among all walls; back faces; those of single-sided surfaces; things that
  // stand in front of the walls; and the fronts of things that glow.
  float plumb = 0, backs = 0, sure_backs = 0, furniture = 0, glowing = 0;

  // Along `axes`, around the floor and what is hit within a few steps of it.
  Bounds nearby;

  // Built walls on three sides or a roof over them, or a cave. A wood is neither.
  [[nodiscard]] bool is_enclosed() const {
    return plumb >= 0.5F ? walled >= 0.65F || is_roofed() : walled > 0.95F && is_roofed();
  }
  [[nodiscard]] bool is_walled_in() const { return walled >= 0.85F; }
  [[nodiscard]] bool is_built() const { return is_walled_in() && plumb > 0.7F; }
  [[nodiscard]] bool is_roofed() const { return roofed >= 0.85F; }
  [[nodiscard]] bool is_furnished() const { return furniture >= 0.01F; }
};

// Whether a lamp within `range` shines on a point.
bool sees_lamp(const TracedScene& scene, glm::vec3 point, float range);

// Whether a door or a window lets one see further than `range` from a point.
bool sees_out(const TracedScene& scene, const glm::mat3& axes, glm::vec3 point, float range);

// Whether any light gets to a floor, however dimly.
bool has_any_light(const TracedScene& scene, glm::vec3 floor);

}  // namespace probekiln
