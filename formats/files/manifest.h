// Writes manifest.json, which describes a bake to people and tools.
#pragma once

#include <set>

#include "baker/model/results.h"
#include "formats/bake_file/bake_config.h"

namespace probekiln {

std::string encode_manifest(const Lighting& lighting, const std::set<CubeFormat>& formats);

}  // namespace probekiln
