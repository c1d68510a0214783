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

class OutputFolder {
 public:
  // Creates and locks the folder. Fails if it cannot be written, or if one of `names`, the files to come, is
  // already there and is not probekiln's.
  OutputFolder(const std::filesystem::path& folder, const std::vector<std::string>& names);
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;
  ~OutputFolder();

  void stage(const std::string& name, ByteSpan bytes);
  void commit(ByteSpan index);

 private:
  [[nodiscard]] std::filesystem::path private_file(const char* name) const;
  void settle();

  std::filesystem::path folder_;
  os::FileLock lock_;
  std::set<std::string> ours_;  // Files under their final names that a bake wrote.
};

}  // namespace probekiln
