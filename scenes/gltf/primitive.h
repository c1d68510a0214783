// Reads one glTF primitive as a mesh in its default pose.
#pragma once

#include "scenes/gltf/document.h"
#include "scenes/model/scene.h"

namespace probekiln::gltf {

struct Pose {
  std::vector<double> morph_weights;
  std::vector<glm::dmat4> joints;  // From the bind pose to the mesh's new space. Empty for no skin.
};

// From the accessors' counts alone. Points and lines have none.
std::uint64_t count_triangles(const Document& document, const tinygltf::Primitive& primitive);

// Reads only the UV sets that `material` uses, and tangents only if it has a normal map.
Mesh read_primitive(Document& document, int mesh_index, int primitive_index, const Pose& pose,
                    Material material, std::span<const int> lightmap_uv_sets);

}  // namespace probekiln::gltf
