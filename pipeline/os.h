// The calls that differ between operating systems. Failures throw an InputError that names the path.
#pragma once

#include <cstdio>

#include "scenes/input/files.h"

namespace probekiln::os {

// Returns once the bytes are on the disk.
void write_durably(const std::filesystem::path& path, ByteSpan bytes);

// Makes earlier renames in the folder survive a power cut.
void sync_folder(const std::filesystem::path& folder);

bool is_terminal(std::FILE* stream);

// Held until it is destroyed or the process ends, however it ends.
class FileLock {
 public:
  explicit FileLock(const std::filesystem::path& path);
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

  // False if another process has it.
  [[nodiscard]] bool is_held() const { return held_; }

 private:
  int file_;
  bool held_ = false;
};

}  // namespace probekiln::os
