// A node's place in the atlas is part of its materials, so a mesh or a material is copied for each user but
// the last. Copies share the original's data.
#include "formats/exports/gltf_copy.h"

#include <map>
#include <set>

#include "formats/files/base64.h"
#include "formats/files/writer.h"
#include "scenes/input/errors.h"

namespace probekiln {
namespace {

constexpr int gl_float = 5126, gl_linear = 9729, gl_clamp_to_edge = 33071, gl_array_buffer = 34962;

std::size_t append(Json& list, Json item) {
  list.push_back(std::move(item));
  return list.size() - 1;
}

std::string percent_encode(const std::u8string& path) {
  std::string text;
  for (const char8_t c : path) {
    const bool is_plain =
        (c < 128 && std::isalnum(c)) || std::u8string_view(u8"/.-_~").find(c) != std::u8string_view::npos;
    text += is_plain ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02X}", int{c});
  }
  return text;
}

void rebase_uris(Json& gltf, const std::filesystem::path& way) {
  for (const char* kind : {"buffers", "images"}) {
    for (std::size_t i = 0; way != "." && gltf.contains(kind) && i < gltf[kind].size(); ++i) {
      const std::string uri = gltf[kind][i].value("uri", ":");
      if (uri.find(':') == std::string::npos && !uri.starts_with('/'))
        gltf[kind][i]["uri"] = percent_encode(way.generic_u8string()) + "/" + uri;
    }
  }
}

// Calls visit(the index of a material) for the primitive's own, and for those of its variants.
template <typename Visit>
void each_material(Json& primitive, Visit visit) {
  if (primitive.contains("material")) visit(primitive["material"]);
  const Json::json_pointer mappings("/extensions/KHR_materials_variants/mappings");
  if (!primitive.contains(mappings)) return;
  for (Json& mapping : primitive[mappings]) visit(mapping.at("material"));
}

class Attacher {
 public:
  Attacher(GltfFile& file, const std::function<Bytes(std::uint32_t)>& read_png)
      : gltf_(file.json),
        file_(file),
        read_png_(read_png),
        joins_binary_(file.binary && !file.binary->empty()) {
    if (joins_binary_) data_.raw(*file.binary);
  }

  void attach(std::span<const NodeOcclusion> nodes) {
    std::map<std::size_t, int> mesh_users;
    for (std::size_t i = 0; !nodes.empty() && i < gltf_["nodes"].size(); ++i) {
      if (gltf_["nodes"][i].contains("mesh")) ++mesh_users[gltf_["nodes"][i]["mesh"]];
    }
    for (const NodeOcclusion& node : nodes) {
      Json& mesh = gltf_["nodes"].at(node.node).at("mesh");
      mesh = own_copy(gltf_["meshes"], mesh, mesh_users);
    }
    for (std::size_t i = 0; !nodes.empty() && i < gltf_["meshes"].size(); ++i) {
      std::set<std::size_t> used;
      for (Json& primitive : gltf_["meshes"][i].at("primitives"))
        each_material(primitive, [&](const Json& index) { used.insert(index.get<std::size_t>()); });
      for (const std::size_t material : used) ++material_users_[material];
    }
    for (const NodeOcclusion& node : nodes) attach_to_mesh(node);
  }

  void finish(Warnings& warnings) {
    const Bytes& data = data_.bytes();
    if (joins_binary_) {
      gltf_["buffers"].at(0)["byteLength"] = data.size();
      file_.binary = data;
    } else if (!data.empty()) {
      gltf_["buffers"].push_back(
          {{"byteLength", data.size()}, {"uri", data_uri("application/octet-stream", data)}});
    }
    // Without the transform, a viewer would show the wrong part of the page.
    for (const char* list : {"extensionsUsed", "extensionsRequired"}) {
      if (!textures_.empty() && std::count(gltf_[list].begin(), gltf_[list].end(), transform_name) == 0)
        gltf_[list].push_back(transform_name);
    }
    if (replaced_.empty()) return;
    warnings.push_back(
        {"occlusion-replaced", fmt::format("in the copy, {} material variant{} the occlusion of the default "
                                           "material, since they share a page",
                                           replaced_.size(), replaced_.size() == 1 ? " has" : "s have")});
  }

 private:
  static constexpr const char* transform_name = "KHR_texture_transform";

  static std::size_t own_copy(Json& list, std::size_t index, std::map<std::size_t, int>& users) {
    return --users[index] > 0 ? append(list, list.at(index)) : index;
  }

  void attach_to_mesh(const NodeOcclusion& node) {
    const std::size_t mesh = gltf_["nodes"][node.node]["mesh"];
    Json& primitives = gltf_["meshes"].at(mesh).at("primitives");
    std::map<std::size_t, std::size_t> own;
    const auto occlude = [&](Json& index) {
      const auto [entry, is_new] = own.try_emplace(index.get<std::size_t>());
      if (is_new) entry->second = occluded_material(entry->first, node);
      index = entry->second;
    };
    for (std::size_t i = 0; i < primitives.size(); ++i) {
      Json& primitive = primitives[i];
      if (i < node.vertices.size() && !node.vertices[i].empty())
        add_to_vertices(primitive["attributes"], node.vertices[i]);
      if (node.page == layout::no_page ||
          !primitive["attributes"].contains(fmt::format("TEXCOORD_{}", node.uv_set)))
        continue;
      if (!primitive.contains("material")) primitive["material"] = append(gltf_["materials"], Json::object());
      note_replaced(primitive);
      each_material(primitive, occlude);
    }
  }

  // The page has the occlusion of the primitive's own material, and so not that of a variant which differs.
  void note_replaced(Json& primitive) {
    const std::size_t own = primitive["material"];
    const auto occlusion_of = [this](std::size_t index) {
      return index < materials_.size() ? materials_[index].value("occlusionTexture", Json()) : Json();
    };
    each_material(primitive, [&](const Json& index) {
      if (occlusion_of(index) != occlusion_of(own)) replaced_.insert(index.get<std::size_t>());
    });
  }

  std::size_t occluded_material(std::size_t original, const NodeOcclusion& node) {
    Json texture = {{"index", texture_of(node.page)}, {"texCoord", node.uv_set}};
    texture["extensions"][transform_name] = {{"scale", node.scale}, {"offset", node.offset}};
    const std::size_t index = own_copy(gltf_["materials"], original, material_users_);
    Json& material = gltf_["materials"].at(index);

    material["occlusionTexture"] = std::move(texture);
    return index;
  }

  std::size_t add_view(ByteSpan bytes, Json view = Json::object()) {
    view["buffer"] = joins_binary_ || !gltf_.contains("buffers") ? 0 : gltf_["buffers"].size();
    view["byteOffset"] = data_.pad_to(4).bytes().size();
    view["byteLength"] = bytes.size();
    data_.raw(bytes);
    return append(gltf_["bufferViews"], std::move(view));
  }

  std::size_t texture_of(std::uint32_t page) {
    if (const auto known = textures_.find(page); known != textures_.end()) return known->second;
    const Json sampler = {{"minFilter", gl_linear},
                          {"magFilter", gl_linear},
                          {"wrapS", gl_clamp_to_edge},
                          {"wrapT", gl_clamp_to_edge}},
               image = {{"bufferView", add_view(read_png_(page))}, {"mimeType", "image/png"}},
               texture = {{"source", append(gltf_["images"], image)},
                          {"sampler", append(gltf_["samplers"], sampler)}};
    return textures_[page] = append(gltf_["textures"], texture);
  }

  // glTF has no attribute for it, so it darkens the vertex colour unless the mesh has its own.
  void add_to_vertices(Json& attributes, std::span<const float> occlusion) {
    const std::size_t count = gltf_["accessors"].at(attributes.at("POSITION").get<std::size_t>()).at("count");
    Writer colors;
    for (std::size_t i = 0; i < count; ++i) colors.plain(glm::vec3(i < occlusion.size() ? occlusion[i] : 1));
    const std::size_t view = add_view(colors.bytes(), {{"byteStride", 12}, {"target", gl_array_buffer}});
    const auto accessor = [&](const char* type) {
      return append(gltf_["accessors"],
                    {{"bufferView", view}, {"componentType", gl_float}, {"count", count}, {"type", type}});
    };
    attributes["_OCCLUSION"] = accessor("SCALAR");
    if (!attributes.contains("COLOR_0")) attributes["COLOR_0"] = accessor("VEC3");
  }

  Json& gltf_;
  GltfFile& file_;
  const Json materials_ = gltf_.value("materials", Json::array());  // As they were.
  const std::function<Bytes(std::uint32_t)>& read_png_;
  bool joins_binary_;  // What is added goes after a .glb's own data, or else into a data URI.
  Writer data_;
  std::map<std::size_t, int> material_users_;  // The meshes that have yet to get their own.
  std::map<std::uint32_t, std::size_t> textures_;
  std::set<std::size_t> replaced_;
};

Bytes as_glb(std::string json, const Bytes& binary) {
  json.resize((json.size() + 3) / 4 * 4, ' ');
  Writer chunks;
  chunks.u32(json.size()).text("JSON").text(json);
  if (!binary.empty()) chunks.u32((binary.size() + 3) / 4 * 4).text({"BIN\0", 4}).raw(binary).pad_to(4);
  if (chunks.bytes().size() + 12 > UINT32_MAX) fail("the copy would be over the 4 GiB that a .glb can hold");
  return Writer().text("glTF").u32(2).u32(chunks.bytes().size() + 12).raw(chunks.bytes()).take();
}

}  // namespace

Bytes encode_occluded_gltf(GltfFile level, const std::filesystem::path& way,
                           std::span<const NodeOcclusion> nodes,
                           const std::function<Bytes(std::uint32_t)>& read_png, Warnings& warnings) {
  rebase_uris(level.json, way);
  Attacher attacher(level, read_png);
  attacher.attach(nodes);
  attacher.finish(warnings);
  const std::string text = level.json.dump();
  return level.binary ? as_glb(text, *level.binary) : Bytes(text.begin(), text.end());
}

}  // namespace probekiln
