// Reads an entry of a bake file's "lights".
#pragma once

#include "formats/bake_file/field.h"
#include "scenes/model/edits.h"

namespace probekiln {

// Paths start from `folder`. Whether a key suits the light's type is known only once the level is loaded.
LightEdit read_light_entry(const Field& entry, const std::filesystem::path& folder);

}  // namespace probekiln
