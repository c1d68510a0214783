// Finds a level's doors, and how their leaves move.
#pragma once

#include <span>

#include "scenes/model/edits.h"
#include "scenes/model/scene.h"

namespace probekiln {

// Before nodes are left out: gives the rules' marks to their nodes, and keeps doors from counting as
// animated.
void mark_doors(std::span<const NodeRule> rules, Scene& scene);

// Afterwards: lists the marked nodes that still have meshes. Those of a context level only stay shut.
void hang_doors(Scene& scene);

// Puts each door at its opening, from 0 to 1. The level then has no doors.
void open_doors(std::span<const float> openings, Scene& scene);

}  // namespace probekiln
