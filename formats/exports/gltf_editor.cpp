// A mesh or a material is copied for each user but the last.
#include "formats/exports/gltf_editor.h"

#include <utility>

#include "formats/files/base64.h"
#include "formats/files/writer.h"
#include "scenes/input/errors.h"

namespace probekiln {
namespace {

constexpr int gl_unsigned_short = 5123, gl_unsigned_int = 5125, gl_short = 5122, gl_linear = 9729,
              gl_clamp_to_edge = 33071, gl_array_buffer = 34962, gl_element_array_buffer = 34963;
constexpr const char* octets = "application/octet-stream";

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

// Appends at a multiple of four, and returns where.
std::size_t append_aligned(Bytes& all, ByteSpan bytes) {
  const std::size_t offset = (all.size() + 3) / 4 * 4;
  all.resize(offset);
  all.insert(all.end(), bytes.begin(), bytes.end());
  return offset;
}

Bytes as_glb(std::string json, const Bytes& binary) {
  json.resize((json.size() + 3) / 4 * 4, ' ');
  Writer chunks;
  chunks.u32(json.size()).text("JSON").text(json);
  if (!binary.empty()) chunks.u32((binary.size() + 3) / 4 * 4).text({"BIN\0", 4}).raw(binary).pad_to(4);
  if (chunks.bytes().size() + 12 > UINT32_MAX) fail("the copy would be over the 4 GiB that a .glb can hold");
  return Writer().text("glTF").u32(2).u32(chunks.bytes().size() + 12).raw(chunks.bytes()).take();
}

}  // namespace

GltfEditor::GltfEditor(GltfFile file)
    : json(std::move(file.json)),
      binary_(std::move(file.binary)),
      own_buffer_(json.value("buffers", Json::array()).size()) {}

std::size_t GltfEditor::append(const char* list, Json item) {
  json[list].push_back(std::move(item));
  return json[list].size() - 1;
}

std::size_t GltfEditor::add_view(ByteSpan bytes, Json view) {
  view.update(
      {{"buffer", own_buffer_}, {"byteOffset", append_aligned(added_, bytes)}, {"byteLength", bytes.size()}});
  return append("bufferViews", std::move(view));
}

std::size_t GltfEditor::add_attribute(Json accessor, ByteSpan elements) {
  const std::size_t size = elements.size() / accessor["count"].get<std::size_t>(),
                    stride = (size + 3) / 4 * 4;
  Bytes padded;
  for (std::size_t at = 0; at < elements.size(); at += size)
    append_aligned(padded, elements.subspan(at, size));
  append_aligned(padded, {});
  accessor["bufferView"] = add_view(padded, {{"byteStride", stride}, {"target", gl_array_buffer}});
  return append("accessors", std::move(accessor));
}

std::size_t GltfEditor::add_indices(std::span<const std::uint32_t> indices) {
  const bool is_short = std::ranges::max(indices) < 0xffff;
  Writer bytes;
  for (const std::uint32_t index : indices)
    is_short ? bytes.plain(static_cast<std::uint16_t>(index)) : bytes.plain(index);
  return append("accessors", {{"bufferView", add_view(bytes.bytes(), {{"target", gl_element_array_buffer}})},
                              {"componentType", is_short ? gl_unsigned_short : gl_unsigned_int},
                              {"count", indices.size()},
                              {"type", "SCALAR"}});
}

std::optional<std::size_t> GltfEditor::add_element(std::size_t accessor, std::size_t index) {
  Json one = json["accessors"].at(accessor);
  if (one.contains("sparse")) return {};
  if (one.contains("bufferView")) {
    const std::string type = one.at("type");
    const int component = one.at("componentType");
    const std::size_t side = type == "SCALAR" ? 1 : type.back() - '0',
                      count = type.starts_with("MAT") ? side * side : side,
                      bytes = component < gl_short          ? 1
                              : component < gl_unsigned_int ? 2
                                                            : 4,
                      stride = json["bufferViews"]
                                   .at(one["bufferView"].get<std::size_t>())
                                   .value("byteStride", count * bytes);
    one["byteOffset"] = one.value("byteOffset", std::size_t{0}) + index * stride;
  }
  for (const char* key : {"min", "max"}) one.erase(key);
  one["count"] = 1;
  return append("accessors", std::move(one));
}

std::size_t GltfEditor::add_page(ByteSpan png, ByteSpan radiance_file) {
  const std::size_t image = append("images", {{"bufferView", add_view(png)}, {"mimeType", "image/png"}}),
                    sampler = append("samplers", {{"minFilter", gl_linear},
                                                  {"magFilter", gl_linear},
                                                  {"wrapS", gl_clamp_to_edge},
                                                  {"wrapT", gl_clamp_to_edge}});
  Json texture = {{"source", image}, {"sampler", sampler}};
  if (!radiance_file.empty()) {
    constexpr const char* rgbe = "MOZ_texture_rgbe";
    use_extension(rgbe, false);
    texture["extensions"][rgbe]["source"] =
        append("images", {{"bufferView", add_view(radiance_file)}, {"mimeType", "image/vnd.radiance"}});
  }
  return append("textures", std::move(texture));
}

void GltfEditor::use_extension(const char* name, bool is_required) {
  for (const char* list : {"extensionsUsed", is_required ? "extensionsRequired" : "extensionsUsed"}) {
    if (std::count(json[list].begin(), json[list].end(), name) == 0) json[list].push_back(name);
  }
}

void GltfEditor::drop_extension(const char* name) {
  for (const char* list : {"extensionsUsed", "extensionsRequired"}) {
    Json& names = json[list] = json.value(list, Json::array());
    names.erase(std::remove(names.begin(), names.end(), name), names.end());
    if (names.empty()) json.erase(list);
  }
}

void GltfEditor::give_own_meshes(std::span<const std::uint32_t> nodes) {
  if (nodes.empty()) return;
  std::map<std::size_t, int> users;
  for (const Json& node : json["nodes"]) {
    if (node.contains("mesh")) ++users[node["mesh"]];
  }
  for (const std::uint32_t node : nodes) {
    Json& mesh = json["nodes"].at(node).at("mesh");
    if (--users[mesh] > 0) mesh = append("meshes", json["meshes"].at(mesh.get<std::size_t>()));
  }
  for (Json& mesh : json["meshes"]) {
    for (Json& primitive : mesh.at("primitives"))
      each_material(primitive, [&](const Json& index) { ++material_users_[index]; });
  }
}

Json& GltfEditor::primitives_of(std::uint32_t node) {
  return json["meshes"].at(json["nodes"].at(node).at("mesh").get<std::size_t>()).at("primitives");
}

void GltfEditor::copy_animations(std::size_t material, std::size_t copy) {
  const Json::json_pointer place("/target/extensions/KHR_animation_pointer/pointer");
  const std::string start = fmt::format("/materials/{}/", material);
  for (std::size_t a = 0; json.contains("animations") && a < json["animations"].size(); ++a) {
    Json& channels = json["animations"][a].at("channels");
    for (Json channel : Json(channels)) {
      const std::string pointer = channel.value(place, "");
      if (!pointer.starts_with(start)) continue;
      channel[place] = fmt::format("/materials/{}/{}", copy, pointer.substr(start.size()));
      channels.push_back(std::move(channel));
    }
  }
}

void GltfEditor::edit_materials(Json& primitive, const Json& stand_in, bool with_variants,
                                const std::function<void(Json&)>& edit) {
  if (!primitive.contains("material")) primitive["material"] = append("materials", stand_in);
  each_material(primitive, [&](Json& index) {
    if (!with_variants && &index != &primitive["material"]) return;
    if (const std::size_t original = index; --material_users_[original] > 0) {
      index = append("materials", json["materials"].at(original));
      copy_animations(original, index);
    }
    edit(json["materials"].at(index.get<std::size_t>()));
  });
}

// One that is missing, or of a kind with no known media type, stays a link.
void GltfEditor::embed_images(const GltfTarget& target) {
  static const std::map<std::string_view, std::pair<std::size_t, const char*>> signatures = {
      {"\x89PNG", {0, "image/png"}},
      {"\xff\xd8\xff", {0, "image/jpeg"}},
      {"WEBP", {8, "image/webp"}},
      {"KTX 20", {1, "image/ktx2"}},
      {"ftypavi", {4, "image/avif"}}};
  for (std::size_t i = 0; json.contains("images") && i < json["images"].size(); ++i) {
    Json& image = json["images"][i];
    const Bytes bytes = image.contains("uri") ? target.fetch(image["uri"]).value_or(Bytes()) : Bytes();
    for (const auto& [signature, kind] : signatures) {
      if (bytes.size() < 16 || !as_text(bytes).substr(kind.first).starts_with(signature)) continue;
      image.erase("uri");
      image.update({{"bufferView", add_view(bytes)}, {"mimeType", kind.second}});
    }
  }
}

// All with data become the first. Those with none, such as meshopt's fallback, come after it.
Bytes GltfEditor::join_buffers(const GltfTarget& target) {
  Bytes joined;
  Json kept = Json::array({Json::object()});
  std::vector<std::pair<std::size_t, std::size_t>> moves;
  for (std::size_t i = 0; i <= own_buffer_; ++i) {
    const Json buffer = i < own_buffer_ ? json["buffers"][i] : Json::object();
    const std::optional<Bytes> bytes = i == own_buffer_         ? std::exchange(added_, {})
                                       : buffer.contains("uri") ? target.fetch(buffer["uri"])
                                       : i == 0                 ? binary_
                                                                : std::nullopt;
    moves.emplace_back(bytes ? 0 : kept.size(), bytes ? append_aligned(joined, *bytes) : 0);
    if (!bytes) kept.push_back(buffer);
  }
  if (joined.empty()) return joined;
  kept[0]["byteLength"] = joined.size();
  json["buffers"] = std::move(kept);
  const auto move = [&](Json& range) {
    if (!range.is_object() || !range.contains("buffer")) return;
    const auto [buffer, offset] = moves.at(range["buffer"]);
    range.update({{"buffer", buffer}, {"byteOffset", offset + range.value("byteOffset", std::size_t{0})}});
  };
  for (Json& view : json["bufferViews"]) {
    move(view);
    if (view.contains("extensions"))
      std::for_each(view["extensions"].begin(), view["extensions"].end(), move);
  }
  return joined;
}

Bytes GltfEditor::finish(const GltfTarget& target) {
  if (target.is_binary) {
    embed_images(target);
    const Bytes joined = join_buffers(target);
    rebase_uris(json, target.way);
    return as_glb(json.dump(), joined);
  }
  rebase_uris(json, target.way);
  if (binary_ && !binary_->empty() && own_buffer_ > 0)
    json["buffers"][0].emplace("uri", data_uri(octets, *binary_));
  if (!added_.empty()) append("buffers", {{"byteLength", added_.size()}, {"uri", data_uri(octets, added_)}});
  const std::string text = json.dump();
  return {text.begin(), text.end()};
}

}  // namespace probekiln
