// Decides how each node takes part in a bake.
#pragma once

#include <span>

#include "scenes/model/edits.h"
#include "scenes/model/scene.h"
#include "scenes/model/warning.h"

namespace probekiln {

// Follows the nodes' extras, then the rules. A rule that matches no node throws an InputError, as does a
// wrong value under "probekiln" in the extras. Nothing else in the extras can.
void apply_node_rules(std::span<const NodeRule> rules, Scene& scene, Warnings& warnings);

}  // namespace probekiln
