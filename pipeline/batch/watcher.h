// Notices when the files that a bake read are saved.
#pragma once

#include <filesystem>
#include <map>

namespace probekiln {

// It polls, which also works on network drives, and with editors that save by renaming.
class Watcher {
 public:
  // Only the first call for a path counts.
  void add(const std::filesystem::path& path);

  // True once a file has changed, and then all have been still since the call before. That keeps a bake from
  // starting on half of an export.
  bool poll();

 private:
  using State = std::pair<std::filesystem::file_time_type, std::uintmax_t>;

  std::map<std::filesystem::path, State> states_;
  bool has_changed_ = false;
};

}  // namespace probekiln
