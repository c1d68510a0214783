// Decides how each node takes part in a bake.
#pragma once

#include "scenes/model/edits.h"
#include "scenes/model/scene.h"
#include "scenes/model/warning.h"

namespace probekiln {

// Follows the nodes' extras, then the rules. A rule that matches no node throws an InputError, as does a
// wrong value under "probekiln" in the extras. Nothing else in the extras can. Returns the names of the nodes
// that were left out because they move.
std::vector<std::string> apply_node_rules(const SceneEdits& edits, Scene& scene, Warnings& warnings);

}  // namespace probekiln
