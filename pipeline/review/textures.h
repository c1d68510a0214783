// A bake's textures as plain light: a cube level by level, and a lightmap's pages.
#pragma once

#include <probekiln.h>

#include "baker/model/results.h"

namespace probekiln {

// Fails for a null cube.
pk_cube_info needed_cube_info(const pk_cube* cube);

std::vector<float> level_roughnesses(const pk_cube* cube);

// In world axes, whatever the file's flip.
CubeImage read_level(const pk_cube* cube, std::uint32_t level);

// As irradiance and occlusion.
PageImage read_page(const pk_bake* bake, std::uint32_t page);

}  // namespace probekiln
