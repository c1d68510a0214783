// The node tree of a glTF file: world transforms, and which nodes a scene shows.
#pragma once

#include "scenes/gltf/document.h"
#include "scenes/model/scene.h"

namespace probekiln::gltf {

struct Hierarchy {
  std::vector<glm::dmat4> world;  // For every node of the file.
  std::vector<int> parents;       // Likewise; -1 for a root.
  std::vector<int> shown;         // The visible nodes of the chosen scene, parents first.
};

// The baker rounds transforms to single precision.
bool fits_floats(const glm::dmat4& transform);

// `rotation` is a quaternion, x first.
glm::dmat4 compose(glm::dvec3 translation, glm::dvec4 rotation, glm::dvec3 scale);

// `scene` is a scene's name or index, or empty for the file's default.
Hierarchy read_hierarchy(const Document& document, const std::string& scene);

// How many copies of its mesh a node draws, and each one's transform relative to the node.
std::uint64_t count_copies(const Document& document, int node);
std::vector<glm::dmat4> read_copies(Document& document, int node);

// For each joint of a skin, from the bind pose to world space less `origin`.
std::vector<glm::dmat4> read_joints(Document& document, const Hierarchy& hierarchy, int skin,
                                    glm::dvec3 origin);

}  // namespace probekiln::gltf
