// Adds to a copy of a glTF file, and leaves the rest of it as it was.
#pragma once

#include <functional>
#include <glm/glm.hpp>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>

#include "scenes/input/files.h"
#include "scenes/input/json_text.h"

namespace probekiln {

struct GltfFile {
  Json json;
  std::optional<Bytes> binary;  // For a .glb. It may be empty.
};

struct GltfTarget {
  bool is_binary;             // A .glb takes in the files that the level links to.
  std::filesystem::path way;  // From the copy's folder to the level's.
  std::function<std::optional<Bytes>(const std::string& uri)> fetch;
};

class GltfEditor {
 public:
  static constexpr int gl_float = 5126;

  explicit GltfEditor(GltfFile file);

  Json json;

  // Each returns the index of what it has added.
  std::size_t append(const char* list, Json item);
  std::size_t add_attribute(Json accessor,
                            ByteSpan elements);  // The accessor needs only its types and its count.
  // An accessor of one element of another. Nothing if that is sparse.
  std::optional<std::size_t> add_element(std::size_t accessor, std::size_t index);
  std::size_t add_indices(std::span<const std::uint32_t> indices);
  std::size_t add_page(ByteSpan png, ByteSpan radiance_file = {});  // As a texture.

  template <int N>
  std::size_t add_attribute(const std::vector<glm::vec<N, float>>& values) {
    return add_attribute(
        {{"componentType", gl_float},
         {"count", values.size()},
         {"type", N == 1 ? "SCALAR" : "VEC" + std::to_string(N)}},
        {reinterpret_cast<const std::uint8_t*>(values.data()), values.size() * N * sizeof(float)});
  }

  void use_extension(const char* name, bool is_required);
  void drop_extension(const char* name);

  // A node's place in the pages is part of its materials. So first each such node gets a mesh that no other
  // has, which shares the original's data.
  void give_own_meshes(std::span<const std::uint32_t> nodes);
  Json& primitives_of(std::uint32_t node);

  // Then this calls edit(material) for a primitive's own copy of its material, and of those of its variants
  // if asked. `stand_in` is for a primitive that has none.
  void edit_materials(Json& primitive, const Json& stand_in, bool with_variants,
                      const std::function<void(Json&)>& edit);

  Bytes finish(const GltfTarget& target);

 private:
  std::size_t add_view(ByteSpan bytes, Json view = Json::object());
  void copy_animations(std::size_t material, std::size_t copy);
  void embed_images(const GltfTarget& target);
  Bytes join_buffers(const GltfTarget& target);

  std::optional<Bytes> binary_;
  std::size_t own_buffer_;  // Which comes after the file's.
  Bytes added_;
  std::map<std::size_t, int> material_users_;  // That have yet to get their own.
};

// Calls visit(the index of a material) for the primitive's own, and for those of its variants.
template <typename Visit>
void each_material(Json& primitive, Visit visit) {
  if (primitive.contains("material")) visit(primitive["material"]);
  const Json::json_pointer mappings("/extensions/KHR_materials_variants/mappings");
  if (!primitive.contains(mappings)) return;
  for (Json& mapping : primitive[mappings]) visit(mapping.at("material"));
}

}  // namespace probekiln
