// How a glTF file is to be loaded.
#pragma once

#include "scenes/input/files.h"
#include "scenes/input/find_file.h"

namespace probekiln {

// Tests lower these, to reach them with small files.
struct GltfLimits {
  std::uint64_t stored_triangles = limits::stored_triangles;
  std::uint64_t instances = limits::instances;
  std::uint64_t emissive_triangles = limits::emissive_triangles;
  std::uint64_t texture_texels = limits::texture_texels;
};

struct GltfOptions {
  std::string scene;  // A scene's name or index; empty for the file's default.
  bool allow_missing_textures = false;
  GltfLimits limits;
  // Gives every buffer and image that a URI names.
  FileReader read_linked_file = [](const std::filesystem::path& path) { return read_file(find_file(path)); };
  std::vector<int> lightmap_uv_sets;  // The first of these that a primitive has gives its lightmap UVs.
  // Is told of every file that a URI names, even of one that no light depends on and that is not read.
  std::function<void(const std::filesystem::path&)> on_link;
  bool skip_textures = false;  // Materials then have none.
  bool with_occlusion = false;
};

}  // namespace probekiln
