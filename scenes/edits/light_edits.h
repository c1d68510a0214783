// Adds lights to a level, and changes those that it has.
#pragma once

#include <span>

#include "scenes/model/edits.h"
#include "scenes/model/scene.h"

namespace probekiln {

// Reads the cookies' files. An edit that matches no light, or has a value that suits none of those it
// matches, throws an InputError.
void edit_lights(std::span<const LightEdit> edits, Scene& scene);

// Turns a light to shine along `direction`, with its top toward +Y, or toward -Z if it points straight down.
glm::quat rotation_toward(glm::dvec3 direction);

}  // namespace probekiln
