// Which nodes a file's animations move, and how far.
#pragma once

#include <glm/mat4x4.hpp>
#include <optional>

#include "scenes/gltf/document.h"

namespace probekiln::gltf {

struct NodeMotion {
  // Its own transform or its morph weights change. Exporters often write channels that hold still, and those
  // do not count.
  bool is_animated = false;
  std::optional<glm::dmat4> swing;  // As in Node. Scale is left out.
};

// One for each node of the file.
std::vector<NodeMotion> find_node_motions(Document& document);

}  // namespace probekiln::gltf
