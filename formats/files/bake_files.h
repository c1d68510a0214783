// Turns lighting into the files of a bake. docs/files.md specifies them.
#pragma once

#include <functional>
#include <map>

#include "baker/model/results.h"
#include "formats/bake_file/bake_config.h"
#include "formats/files/atlas.h"
#include "scenes/input/files.h"

namespace probekiln {

constexpr const char* manifest_name = "manifest.json";

std::string grid_file_name(const std::string& grid);
std::vector<std::string> cube_file_names(const std::string& cube, const std::set<CubeFormat>& formats);

// What is known only once the files are encoded.
struct StorageFacts {
  std::map<std::string, float> texel_errors;  // By the cube's name.
  Atlas atlas;
  std::vector<float> page_scales;
};

using FileSink = std::function<void(const std::string& name, ByteSpan bytes)>;

// Hands every file but the index to `sink`, one at a time, and returns the index.
Bytes encode_bake(const Lighting& lighting, const std::set<CubeFormat>& formats, const FileSink& sink,
                  StorageFacts* facts = nullptr);

}  // namespace probekiln
