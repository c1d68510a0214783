// Applies a bake file's changes to a loaded level.
#pragma once

#include <string_view>

#include "scenes/model/edits.h"
#include "scenes/model/scene.h"

namespace probekiln {

// An edit that matches nothing throws an InputError, as does a lamp beyond the limit.
void apply_edits(const SceneEdits& edits, Scene& scene);

// In a pattern, * stands for any run of characters and ? for one. All else stands for itself.
bool matches_glob(std::string_view pattern, std::string_view text);

}  // namespace probekiln
