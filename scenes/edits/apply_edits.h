// Applies a bake file's changes, and those in the nodes' extras, to a loaded level.
#pragma once

#include "scenes/edits/glob.h"
#include "scenes/model/edits.h"
#include "scenes/model/scene.h"
#include "scenes/model/warning.h"

namespace probekiln {

struct EditsMade {
  Warnings warnings;
  std::vector<std::string> moving_nodes;  // Left out, since an animation moves them.
};

// An edit that matches nothing throws an InputError, as does a lamp beyond the limit.
EditsMade apply_edits(const SceneEdits& edits, Scene& scene);

}  // namespace probekiln
