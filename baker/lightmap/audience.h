// Which surfaces a player sees, from which side, and from how near.
#pragma once

#include "baker/model/surfaces.h"
#include "baker/reach/reach.h"

namespace probekiln {

Audience gather_audience(const Reach& reach);

enum class Side : std::uint8_t { unseen, front, back };

struct Regard {
  Side side = Side::unseen;
  float weight = 1;  // A power of two, for the density. It is 1 for what is seen from close by.
};

// Whether an eye before the point sees it. It is just off its surface.
bool is_in_sight(const TracedScene& scene, const Audience& audience, glm::vec3 point, glm::vec3 normal);

// Of several eyes, and not of one that peers through a crack.
bool is_in_plain_sight(const TracedScene& scene, const Audience& audience, glm::vec3 point, glm::vec3 normal);

struct PartTriangle {
  std::uint32_t instance, triangle;
};

// With no eyes, all is unseen and has a weight of 1.
Regard regard(const TracedScene& scene, const Audience& audience, std::span<const PartTriangle> triangles);

}  // namespace probekiln
