// Writes a bake file for an artist to start from.
#pragma once

#include "formats/bake_file/bake_config.h"

namespace probekiln {

// It holds what flags can say of the level and its sky, and the listed entries, which must be turned only
// about +Y. Paths are written relative to `folder`.
std::string write_starter_file(const BakeConfig& config, const std::filesystem::path& folder);

}  // namespace probekiln
