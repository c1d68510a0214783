// Decodes meshopt buffer views and Draco primitives.
#pragma once

#include <map>
#include <string>

#include "scenes/input/files.h"
#include "scenes/input/json_text.h"

namespace probekiln::gltf {

// `extension` is a buffer view's EXT_meshopt_compression.
Bytes decode_meshopt(const Json& extension, ByteSpan compressed);

struct DracoAttribute {
  int components = 0;
  std::vector<float> values;  // As stored: normalised integers are not yet divided.
};

struct DracoMesh {
  std::vector<std::uint32_t> indices;
  std::map<std::string, DracoAttribute> attributes;
};

// `extension` is a primitive's KHR_draco_mesh_compression.
DracoMesh decode_draco(const Json& extension, ByteSpan compressed);

}  // namespace probekiln::gltf
