// Hashes of what a scene holds, whatever files it came from. Names and markers are left out, so a level that
// is saved again with one marker moved keeps its light.
#pragma once

#include "pipeline/work/key.h"
#include "scenes/model/scene.h"

namespace probekiln {

// Geometry, materials and images.
Key key_of_surfaces(const Scene& scene);

// What only a mesh's lightmap depends on.
Key key_of_vertices(const Mesh& mesh);

// With a group, only of what is in it.
Key key_of_lamps(const Scene& scene, const std::optional<std::string>& group);
Key key_of_sky(const Sky& sky, const std::optional<std::string>& group);

}  // namespace probekiln
