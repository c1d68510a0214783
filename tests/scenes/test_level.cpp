// GLB, base64 and PNG are written here from their specifications, so that no library checks itself.
#include "tests/scenes/test_level.h"

#include <doctest/doctest.h>

#include <fstream>
#include <random>

#include "scenes/input/errors.h"

namespace probekiln::test {
namespace {

void append(Bytes& to, ByteSpan bytes) {
  for (const std::uint8_t byte : bytes) to.push_back(byte);
}

void append_little(Bytes& to, std::size_t value, int bytes = 4) {
  for (int i = 0; i < bytes; ++i) to.push_back(static_cast<std::uint8_t>(value >> (8 * i)));
}

void append_big(Bytes& to, std::size_t value) {
  for (int i = 3; i >= 0; --i) to.push_back(static_cast<std::uint8_t>(value >> (8 * i)));
}

void append_png_chunk(Bytes& file, std::string_view type, const Bytes& data) {
  append_big(file, data.size());
  const std::size_t start = file.size();
  append(file, as_bytes(type));
  append(file, data);
  std::uint32_t crc = ~0U;
  for (std::size_t i = start; i < file.size(); ++i) {
    crc ^= file[i];
    for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  append_big(file, ~crc);
}

}  // namespace

Level::Level()
    : json(Json::parse(R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}]})")) {
  add_view<float>({0, 0, 0, 1, 0, 0, 0, 1, 0});
}

int Level::add_bytes(ByteSpan bytes) {
  json["bufferViews"].push_back({{"buffer", 0}, {"byteOffset", binary.size()}, {"byteLength", bytes.size()}});
  append(binary, bytes);
  binary.resize((binary.size() + 3) / 4 * 4);
  json["buffers"][0]["byteLength"] = binary.size();
  return static_cast<int>(json["bufferViews"].size()) - 1;
}

Level& Level::set(std::string pointer, std::string_view value) {
  if (pointer.starts_with('@')) pointer.replace(0, 1, "/meshes/0/primitives/0");
  json[Json::json_pointer(pointer)] = Json::parse(value);
  return *this;
}

Bytes Level::glb() const {
  std::string text = json.dump();
  text.resize((text.size() + 3) / 4 * 4, ' ');
  Bytes file;
  append(file, as_bytes("glTF"));
  append_little(file, 2);
  append_little(file, 28 + text.size() + binary.size());
  append_little(file, text.size());
  append(file, as_bytes("JSON" + text));
  append_little(file, binary.size());
  append_little(file, 0x004e4942);
  append(file, binary);
  return file;
}

std::string Level::gltf(const std::string& buffer_uri) const {
  Json copy = json;
  copy["buffers"][0]["uri"] = buffer_uri;
  return copy.dump(2);
}

Scene Level::load(const GltfOptions& options) {
  warnings.clear();
  return parse_gltf(glb(), "no-such-folder", options, warnings);
}

Scratch::Scratch()
    : folder_(std::filesystem::temp_directory_path() / fmt::format("probekiln-{}", std::random_device()())) {}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::filesystem::path Scratch::path(std::string_view name) const {
  std::filesystem::path path = folder_ / path_from_utf8(name);
  std::filesystem::create_directories(path.parent_path());
  return path;
}

std::filesystem::path Scratch::write(std::string_view name, ByteSpan bytes) {
  std::ofstream(path(name), std::ios::binary) << as_text(bytes);
  return path(name);
}

Bytes png_row(int channels, const Bytes& samples) {
  Bytes header;
  append_big(header, samples.size() / channels);
  append_big(header, 1);
  append(header, Bytes{8, Bytes{0, 4, 2, 6}[channels - 1], 0, 0, 0});

  Bytes row = {0}, zlib = {0x78, 0x01, 0x01};  // No filter, and one stored block.
  append(row, samples);
  append_little(zlib, row.size(), 2);
  append_little(zlib, ~row.size(), 2);
  append(zlib, row);
  std::uint32_t low = 1, high = 0;
  for (const std::uint8_t byte : row) {
    low = (low + byte) % 65521;
    high = (high + low) % 65521;
  }
  append_big(zlib, high << 16 | low);

  Bytes file;
  append(file, as_bytes("\x89PNG\r\n\x1a\n"));
  append_png_chunk(file, "IHDR", header);
  append_png_chunk(file, "IDAT", zlib);
  append_png_chunk(file, "IEND", {});
  return file;
}

std::string data_uri(ByteSpan bytes) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string uri = "data:application/gltf-buffer;base64,";
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    std::uint32_t group = 0;
    for (std::size_t i = at; i < at + 3; ++i) group = group << 8 | (i < bytes.size() ? bytes[i] : 0);
    for (std::size_t i = 0; i < 4; ++i)
      uri += at + i <= bytes.size() ? digits[group >> (18 - 6 * i) & 63] : '=';
  }
  return uri;
}

void check_refused(const std::function<void()>& action, const std::string& words) {
  std::string message = "(accepted)";
  try {
    action();
  } catch (const InputError& error) {
    message = error.what();
  }
  INFO("wanted: ", words, "\n     got: ", message);
  CHECK(message.find(words) != std::string::npos);
  CHECK(message.find('\n') == std::string::npos);
}

std::string codes(const Warnings& warnings) {
  std::string text;
  for (const Warning& warning : warnings) text += (text.empty() ? "" : " ") + warning.code;
  return text;
}

}  // namespace probekiln::test
