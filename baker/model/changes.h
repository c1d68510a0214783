// What is added to a bake's light, only where there is any: the change that a door makes by opening, and the
// shadowmask. That is itself stored as a change, from nothing.
#pragma once

#include <glm/vec4.hpp>
#include <vector>

#include "baker/model/sh9.h"
#include "runtime/conventions/changes.h"

namespace probekiln {

using changes::no_door;

// A lamp whose shadows are in the shadowmask. It lights nothing outside its box.
struct MaskedLamp {
  std::uint32_t light = 0;  // Index into Scene::lights.
  std::uint32_t channel = 0;
  glm::dvec3 low{0}, high{0};
};

struct GridChange {
  std::uint32_t door = no_door;
  changes::Of of = changes::Of::light;
  std::uint32_t layer = 0;
  std::vector<std::uint32_t> probes;  // Rising. One of the next two follows this.
  std::vector<RadianceSh> lights;
  std::vector<glm::vec4> shares;  // The sun's tint and exposure, or the exposures of the mask's channels.
};

// Of a page, or of the vertices of one primitive.
struct SurfaceChange {
  std::uint32_t door = no_door;
  changes::Of of = changes::Of::light;
  std::uint32_t layer = 0;
  std::uint32_t target = 0;  // The page, or the surface's number among the lit nodes.
  std::uint32_t primitive = changes::no_primitive;
  std::vector<std::uint32_t> tiles;  // Rising.
  std::vector<glm::vec4> texels;     // Of each tile in turn.
};

}  // namespace probekiln
