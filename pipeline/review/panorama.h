// A bake's textures as plain light: a cube level by level or as a panorama, and a lightmap. A null cube is an
// error.
#pragma once

#include <probekiln.h>

#include <filesystem>
#include <glm/gtc/quaternion.hpp>

#include "baker/model/results.h"

namespace probekiln {

std::vector<float> level_roughnesses(const pk_cube* cube);

// In world axes, whatever the file's flip.
CubeImage read_level(const pk_cube* cube, std::uint32_t level);

// A lightmap page, as irradiance and occlusion.
PageImage read_page(const pk_bake* bake, std::uint32_t page);

struct PanoramaSettings {
  int width = 0;  // 0 for four times the cube's side.
  float roughness = 0;
  glm::quat rotation{1, 0, 0, 0};  // Of the light: what came from d is drawn at rotation * d.
};

Panorama draw_panorama(const pk_cube* cube, const PanoramaSettings& settings);

// As 32-bit floats, so it needs no scale.
void write_panorama(const std::filesystem::path& path, const Panorama& panorama);

}  // namespace probekiln
