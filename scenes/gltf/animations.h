// Which nodes a file's animations move. The poses themselves are never used.
#pragma once

#include "scenes/gltf/document.h"

namespace probekiln::gltf {

// For each node of the file, whether its own transform or its morph weights change. Exporters often write
// channels that hold still, and those do not count.
std::vector<bool> find_animated_nodes(Document& document);

}  // namespace probekiln::gltf
