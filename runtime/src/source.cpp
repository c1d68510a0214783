// Fetches a bake's files.
#include "source.h"

#include "folder.h"
#include "sections.h"

namespace probekiln::runtime {
namespace {

pk_result find_in_memory(const pk_load_desc& source, const char* name, Buffer& bytes) {
  for (std::size_t i = 0; i < source.file_count; ++i) {
    const pk_memory_file& file = source.files[i];
    if (!file.name || (!file.data && file.size > 0)) return PK_ERROR_ARGUMENT;
    if (std::strcmp(file.name, name) != 0) continue;
    bytes.borrow(static_cast<const std::uint8_t*>(file.data), file.size);
    return PK_OK;
  }
  return PK_ERROR_NOT_FOUND;
}

// Behaves as a pk_read_function does.
pk_result fetch(const pk_load_desc& source, const char* name, void* destination, std::size_t capacity,
                std::size_t* size) {
  if (source.read) return source.read(source.read_user, name, destination, capacity, size);
  if (source.folder) return read_from_folder(source, name, destination, capacity, size);
  Buffer file;
  const pk_result found = find_in_memory(source, name, file);
  *size = file.size();
  if (destination && *size > 0 && *size <= capacity) std::memcpy(destination, file.begin(), *size);
  return found;
}

// Vertex light and unwraps are handed out as floats and words.
bool borrow(const pk_load_desc& source, const char* name, Buffer& bytes) {
  return source.files && source.borrow_files && find_in_memory(source, name, bytes) == PK_OK &&
         reinterpret_cast<std::uintptr_t>(bytes.begin()) % alignof(float) == 0;
}

// `expected` may be null. With it, a file of the wrong size is refused before anything is allocated.
pk_result read_whole(const pk_load_desc& source, const char* name, const FileEntry* expected, Buffer& bytes) {
  std::size_t size = 0;
  if (const pk_result found = fetch(source, name, nullptr, 0, &size); found != PK_OK) return found;
  if (expected && size != expected->size) return PK_ERROR_DAMAGED;
  if (!borrow(source, name, bytes)) {
    if (!bytes.reset(source.allocator, size)) return PK_ERROR_MEMORY;
    if (const pk_result read = fetch(source, name, bytes.begin(), size, &size); read != PK_OK) return read;
  }
  const bool intact =
      size == bytes.size() && (!expected || checksum(bytes.begin(), size) == expected->checksum);
  return intact ? PK_OK : PK_ERROR_DAMAGED;
}

}  // namespace

PK_COLD pk_result read_file(const pk_load_desc& source, const char* name, Buffer& bytes) {
  return read_whole(source, name, nullptr, bytes);
}

PK_COLD pk_result read_listed_file(const pk_load_desc& source, const FileEntry& entry, Buffer& bytes) {
  const pk_result final_name = read_whole(source, entry.name, &entry, bytes);
  if (final_name != PK_ERROR_NOT_FOUND && final_name != PK_ERROR_DAMAGED) return final_name;

  const auto suffix = layout::staged_suffix(entry.checksum);
  std::array<char, layout::max_name_bytes + sizeof suffix> staged{};
  const std::size_t length = std::strlen(entry.name);
  std::memcpy(staged.data(), entry.name, length);
  std::memcpy(staged.data() + length, suffix.data(), suffix.size());
  const pk_result staged_name = read_whole(source, staged.data(), &entry, bytes);
  if (staged_name != PK_ERROR_NOT_FOUND) return staged_name;

  // A running bake may have renamed the file between the two attempts.
  return read_whole(source, entry.name, &entry, bytes);
}

}  // namespace probekiln::runtime
