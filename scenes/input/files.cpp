// Reads whole files.
#include "scenes/input/files.h"

#include <algorithm>
#include <cerrno>
#include <fstream>

#include "scenes/input/errors.h"

namespace probekiln {

Bytes read_file(const std::filesystem::path& path, std::uint64_t max_bytes) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) fail("cannot be read: {}", error.message());
  if (size > max_bytes) fail("is {} MiB, and the limit is {} MiB", size >> 20, max_bytes >> 20);
  std::ifstream file(path, std::ios::binary);
  if (!file) fail("cannot be read: {}", std::generic_category().message(errno));
  Bytes bytes(size);
  if (!file.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(size))) {
    fail("cannot be read to its end");
  }
  return bytes;
}

std::filesystem::path resolve_path(const std::filesystem::path& folder, std::string written) {
  std::replace(written.begin(), written.end(), '\\', '/');
  return folder / path_from_utf8(written);
}

std::string ascii_lower(std::string text) {
  for (char& c : text) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return text;
}

}  // namespace probekiln
