// Checks a glTF file's JSON before anything reads through it.
#pragma once

#include "scenes/input/json_text.h"
#include "scenes/model/warning.h"

namespace probekiln::gltf {

// Checks the version, the extensions, and the type and range of every member that the readers use. It
// also drops null members and rewrites whole numbers such as 1.0 as integers, which some exporters need.
void validate(Json& root, Warnings& warnings);

}  // namespace probekiln::gltf
