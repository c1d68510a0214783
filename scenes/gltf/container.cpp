// Walks the chunks of a .glb. Any other file is JSON from end to end.
#include "scenes/gltf/container.h"

#include <algorithm>
#include <cstring>

#include "scenes/input/errors.h"

namespace probekiln::gltf {
namespace {

// glTF puts our two chunks first. Without a bound, a file of zeros would be walked eight bytes at a time.
constexpr int chunks_searched = 16;

std::uint64_t word_at(ByteSpan bytes, std::size_t offset) {
  std::uint32_t value = 0;
  if (offset + sizeof value > bytes.size()) fail("the file is truncated");
  std::memcpy(&value, &bytes[offset], sizeof value);
  return value;
}

Chunks split_glb(const Container& file, ByteSpan start) {
  const std::uint64_t version = word_at(start, 4);
  if (version != 2) fail("this is a version {} .glb; export it as glTF 2.0", version);
  const std::uint64_t size = word_at(start, 8);
  if (size > file.size) fail("the file is truncated: it has {} of its {} bytes", file.size, size);
  Chunks chunks;
  std::uint64_t at = 12;
  for (int i = 0; i < chunks_searched && at + 8 <= size; ++i) {
    const Bytes header = file.read({at, 8});
    const FileRange data{at + 8, word_at(header, 0)};
    if (data.size > size - data.offset) fail("the chunk at byte {} runs past the end of the file", at);
    const std::string_view type = as_text(header).substr(4);
    if (type == "JSON" && chunks.json.size == 0) chunks.json = data;
    if (type.starts_with("BIN") && chunks.binary.size == 0) chunks.binary = data;
    at = data.offset + data.size;
  }
  if (chunks.json.size == 0) fail("the .glb has no JSON chunk");
  return chunks;
}

}  // namespace

Chunks find_chunks(const Container& file) {
  const Bytes start = file.read({0, std::min<std::uint64_t>(file.size, 32)});
  if (is_lfs_pointer(start)) fail("this is a Git LFS pointer, not the level; run git lfs pull");
  const bool is_glb = as_text(start).starts_with("glTF");
  const Chunks chunks = is_glb ? split_glb(file, start) : Chunks{{0, file.size}, {}};
  if (chunks.json.size > limits::json_bytes) {
    fail("its JSON is over the limit of {} MiB{}", limits::json_bytes >> 20,
         is_glb ? "" : "; export it as a .glb");
  }
  return chunks;
}

}  // namespace probekiln::gltf
