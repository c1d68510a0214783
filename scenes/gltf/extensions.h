// Which glTF extensions probekiln honours.
#pragma once

#include "scenes/input/json_text.h"
#include "scenes/model/warning.h"

namespace probekiln::gltf {

// Fails on a required extension that is not honoured, and warns of an optional one that may affect light.
void check_extensions(const Json& root, Warnings& warnings);

}  // namespace probekiln::gltf
