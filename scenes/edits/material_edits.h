// Overrides a level's materials by name.
#pragma once

#include <span>

#include "scenes/model/edits.h"
#include "scenes/model/scene.h"

namespace probekiln {

// An edit that matches no material throws an InputError.
void edit_materials(std::span<const MaterialEdit> edits, Scene& scene);

}  // namespace probekiln
