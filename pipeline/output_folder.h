// Replaces the bake in a folder so that, at every moment, the folder loads as the old bake or the new one.
//
// New files are written under staged names that carry their checksum. Renaming the index over the old one
// commits the bake. Only then do the files get their final names; the runtime accepts either. Whatever a
// killed bake left undone is finished or cleared by the next.
#pragma once

#include <set>

#include "pipeline/os.h"

namespace probekiln {

// For a file on its own: it is the old one or the new one, whole.
void replace_file(const std::filesystem::path& path, ByteSpan bytes);

// Keeps other bakes from a cache folder, which it creates. Shards share theirs.
class CacheLock {
 public:
  CacheLock(const std::filesystem::path& cache, os::FileLock::Kind kind);

 private:
  os::FileLock lock_;
};

class OutputFolder {
 public:
  // Creates and locks the folder. Fails if it cannot be written.
  explicit OutputFolder(const std::filesystem::path& folder);
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;
  ~OutputFolder();

  // Puts back an index that was deleted, as Ninja does to the output of an interrupted rule, if every file is
  // still as it says.
  void restore_index(const Bytes& bytes);

  // A file that is there already, with these bytes, is left alone. Both return whether they wrote anything.
  bool stage(const std::string& name, ByteSpan bytes);
  bool commit(ByteSpan index);

 private:
  void settle();

  std::filesystem::path folder_;
  os::FileLock lock_;
};

// These only read.

bool has_bytes(const std::filesystem::path& path, ByteSpan bytes);

// The names that a folder's index lists.
std::set<std::string> listed_files(const std::filesystem::path& folder);

// Fails if one of the files to come is already there and is not probekiln's.
void check_names_are_free(const std::filesystem::path& folder, const std::vector<std::string>& names);

// Whether the index is this one, every file is as it says, and no bake has left anything half done.
bool holds_exactly(const std::filesystem::path& folder, ByteSpan index);

}  // namespace probekiln
