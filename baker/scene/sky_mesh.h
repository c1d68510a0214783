// Turns a sky dome or a sky box into the sky.
#pragma once

#include <optional>

#include "scenes/model/bounds.h"

namespace probekiln {

struct SkyMesh {
  std::vector<bool> has_instance;
  glm::dvec3 eye;  // The middle of the level.
};

// The meshes that only glow, and close over the level from afar. The level includes `also_level`, which may
// be empty. The scene is left as it was.
std::optional<SkyMesh> find_sky_mesh(Scene& scene, const WorldBounds& also_level);

// Takes them out of the scene, and draws them on its sky. Returns their nodes' names.
std::vector<std::string> turn_into_sky(const SkyMesh& mesh, Scene& scene);

}  // namespace probekiln
