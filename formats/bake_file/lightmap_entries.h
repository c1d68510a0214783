// The key "lightmaps" of a bake file.
#pragma once

#include "formats/bake_file/bake_config.h"
#include "formats/bake_file/field.h"

namespace probekiln {

// Nothing for false.
std::optional<LightmapSettings> read_lightmaps(const Field& field);

}  // namespace probekiln
