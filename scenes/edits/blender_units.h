// Notices lamps that Blender's exporter multiplied by 683 lumens a watt, which it does not do to emission.
#pragma once

#include <filesystem>

#include "scenes/model/scene.h"
#include "scenes/model/warning.h"

namespace probekiln {

// The `punctual_scale` that gives the lamps as their artist saw them, with a warning unless it is 1. `file`
// is the scene's source. It is read again only if the lamps' numbers leave the matter in doubt.
float find_punctual_scale(const Scene& scene, const std::filesystem::path& file, Warnings& warnings);

}  // namespace probekiln
