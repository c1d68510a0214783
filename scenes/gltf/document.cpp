// Opens the glTF container, and resolves its URIs and buffers.
#include "scenes/gltf/document.h"

#include <charconv>
#include <cstring>

#include "scenes/gltf/compression.h"
#include "scenes/gltf/validate.h"
#include "scenes/input/errors.h"

namespace probekiln::gltf {
namespace {

struct Chunks {
  ByteSpan json, binary;
};

Chunks split_glb(ByteSpan file) {
  const auto word = [&file](std::size_t offset) {
    std::uint32_t value = 0;
    if (offset + sizeof value > file.size()) fail("the file is truncated");
    std::memcpy(&value, &file[offset], sizeof value);
    return std::size_t{value};
  };
  if (word(4) != 2) fail("this is a version {} .glb; export it as glTF 2.0", word(4));
  if (word(8) > file.size()) fail("the file is truncated: it has {} of its {} bytes", file.size(), word(8));
  file = file.first(word(8));
  Chunks chunks;
  for (std::size_t at = 12; at + 8 <= file.size(); at += 8 + word(at)) {
    if (word(at) > file.size() - at - 8) fail("the chunk at byte {} runs past the end of the file", at);
    const std::string_view type = as_text(file.subspan(at + 4, 4));
    if (type == "JSON" && chunks.json.empty()) chunks.json = file.subspan(at + 8, word(at));
    if (type.starts_with("BIN") && chunks.binary.empty()) chunks.binary = file.subspan(at + 8, word(at));
  }
  if (chunks.json.empty()) fail("the .glb has no JSON chunk");
  return chunks;
}

// tinygltf gets only the parts that it reads faithfully. It indexes buffer views with -1 for an accessor
// that has none, so such accessors are lent one while it parses.
tinygltf::Model parse_model(const Json& json) {
  Json part = {{"asset", {{"version", "2.0"}}}};
  for (const char* list : {"accessors", "bufferViews", "meshes", "nodes", "scenes", "skins", "samplers"}) {
    Json& items = part[list] = json.value(list, Json::array());
    for (Json& item : items) {
      for (const char* unused : {"extras", "extensions", "name", "target", "min", "max"}) item.erase(unused);
    }
  }
  const auto lent_view = static_cast<int>(part["bufferViews"].size());
  part["bufferViews"].push_back({{"buffer", 0}, {"byteLength", 1}});
  for (Json& accessor : part["accessors"]) accessor.emplace("bufferView", lent_view);
  for (Json& skin : part["skins"]) {
    skin.erase("skeleton");
    skin.emplace("inverseBindMatrices", -1);  // Optional in glTF, but not in tinygltf.
  }

  const std::string text = part.dump();
  tinygltf::Model model;
  std::string error, warning;
  const bool parsed = tinygltf::TinyGLTF().LoadASCIIFromString(&model, &error, &warning, text.data(),
                                                               static_cast<unsigned>(text.size()), "");
  if (!parsed || !error.empty()) fail("not valid glTF: {}", error.substr(0, error.find('\n')));
  for (tinygltf::Accessor& accessor : model.accessors) {
    if (accessor.bufferView == lent_view) accessor.bufferView = -1;
  }
  return model;
}

// A % that starts no escape stands for itself, as exporters that escape nothing intend.
std::string percent_decode(std::string_view uri) {
  std::string text;
  for (std::size_t i = 0; i < uri.size(); ++i) {
    std::uint8_t byte = 0;
    const char* digits = uri.data() + i + 1;
    const bool escape = uri[i] == '%' && i + 2 < uri.size() &&
                        std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2 && byte != 0;
    text += escape ? static_cast<char>(byte) : uri[i];
    if (escape) i += 2;
  }
  return text;
}

Bytes decode_data_uri(const std::string& uri) {
  const std::size_t payload = uri.find(";base64,");
  Bytes bytes;
  std::string media_type;
  // tinygltf knows only some media types, and none of them changes the decoding.
  if (payload == std::string::npos ||
      !tinygltf::DecodeDataURI(&bytes, media_type, "data:application/octet-stream" + uri.substr(payload), 0,
                               false)) {
    fail("its data URI is not valid base64");
  }
  return bytes;
}

}  // namespace

Document::Document(Bytes file, std::filesystem::path folder, Warnings& warnings)
    : file_(std::move(file)), folder_(std::move(folder)) {
  const Chunks chunks = as_text(file_).starts_with("glTF") ? split_glb(file_) : Chunks{file_, {}};
  if (chunks.json.size() > limits::json_bytes) {
    fail("its JSON is over the limit of {} MiB; export it as a .glb", limits::json_bytes >> 20);
  }
  if (as_text(file_).starts_with("version https://git-lfs")) {
    fail("this is a Git LFS pointer, not the level; run git lfs pull");
  }
  binary_chunk_ = chunks.binary;
  json_ = parse_json(as_text(chunks.json), JsonStyle::exported);
  validate(json_, warnings);
  model_ = parse_model(json_);
}

Bytes Document::fetch(const std::string& uri) const {
  if (uri.starts_with("data:")) return decode_data_uri(uri);
  std::string written = percent_decode(uri);
  if (written.starts_with("file:///")) written.erase(0, written.find(':', 8) == 9 ? 8 : 7);
  const bool share = written.find_first_not_of("/\\") >= 2 && written.size() > 2;
  if (written.find("://") != std::string::npos || share) {
    fail("{} is a network address, and probekiln reads only local files; copy the file beside the level",
         describe(uri));
  }
  const std::filesystem::path path = resolve_path(folder_, written);
  return within(to_utf8(path), [&] { return read_file(path); });
}

ByteSpan Document::buffer_range(const Json& range) {
  const auto index = range["buffer"].get<std::size_t>();
  const Json& buffer = json_["buffers"][index];
  const ByteSpan bytes = within(fmt::format("buffers[{}]", index), [&] {
    if (buffer.contains("uri") && !buffers_.contains(index)) buffers_[index] = fetch(buffer["uri"]);
    const ByteSpan found = buffer.contains("uri") ? buffers_[index] : index == 0 ? binary_chunk_ : ByteSpan();
    const auto length = buffer["byteLength"].get<std::size_t>();
    if (found.empty() && length > 0 && !buffer.contains("uri")) {
      fail(R"(it has no "uri", and the file has no binary chunk for it)");
    }
    if (found.size() < length) {
      fail("{} is truncated: it has {} of its {} bytes", describe(buffer.value("uri", "the data")),
           found.size(), length);
    }
    return found.first(length);
  });
  const auto offset = range.value("byteOffset", std::size_t{0}),
             length = range["byteLength"].get<std::size_t>();
  if (offset + length > bytes.size()) {
    fail("it ends at byte {} of buffers[{}], which has only {}", offset + length, index, bytes.size());
  }
  return bytes.subspan(offset, length);
}

ByteSpan Document::view(int index) {
  const Json& view = json_["bufferViews"][index];
  return within(fmt::format("bufferViews[{}]", index), [&]() -> ByteSpan {
    const Json& meshopt = member(view, "extensions/EXT_meshopt_compression");
    if (meshopt.empty()) return buffer_range(view);
    if (!decompressed_views_.contains(index)) {
      decompressed_views_[index] = decode_meshopt(meshopt, buffer_range(meshopt));
    }
    return decompressed_views_[index];
  });
}

const Json& member(const Json& object, std::string_view path) {
  static const Json nothing = Json::object();
  const std::size_t slash = path.find('/');
  const auto found = object.find(path.substr(0, slash));
  if (found == object.end()) return nothing;
  return slash == std::string_view::npos ? *found : member(*found, path.substr(slash + 1));
}

std::string label(const Json& root, const char* list, std::size_t index) {
  const Json& name = member(root[list][index], "name");
  return fmt::format("{}[{}]{}", list, index, name.is_string() ? " " + describe(name) : "");
}

}  // namespace probekiln::gltf
