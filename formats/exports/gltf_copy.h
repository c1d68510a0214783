// A copy of a level's glTF with baked occlusion attached.
#pragma once

#include <functional>
#include <nlohmann/json.hpp>
#include <optional>

#include "runtime/conventions/file_layout.h"
#include "scenes/input/files.h"
#include "scenes/input/json_text.h"
#include "scenes/model/warning.h"

namespace probekiln {

struct NodeOcclusion {
  std::uint32_t node = 0, page = layout::no_page, uv_set = 0;
  std::array<float, 2> scale{}, offset{};
  std::vector<std::vector<float>> vertices;  // For each primitive, if it has no page.
};

struct GltfFile {
  Json json;
  std::optional<Bytes> binary;  // For a .glb. It may be empty.
};

// `way` leads from the copy's folder to the level's. read_png(page) gives a page's picture.
Bytes encode_occluded_gltf(GltfFile level, const std::filesystem::path& way,
                           std::span<const NodeOcclusion> nodes,
                           const std::function<Bytes(std::uint32_t)>& read_png, Warnings& warnings);

}  // namespace probekiln
