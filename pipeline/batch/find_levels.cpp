// A project has other JSON files, so a bake file is known by its key "scene".
#include "pipeline/batch/find_levels.h"

#include <nlohmann/json.hpp>
#include <regex>

#include "pipeline/level.h"
#include "pipeline/os.h"
#include "runtime/conventions/file_layout.h"
#include "scenes/input/errors.h"
#include "scenes/input/json_text.h"

namespace probekiln {
namespace {

namespace fs = std::filesystem;

// Nothing if it is no bake file. One that does not parse is still found, so that its bake fails and says why.
std::optional<fs::path> scene_of(const fs::path& path) {
  const std::string extension = ascii_lower(to_utf8(path.extension()));
  std::error_code unreadable;
  if ((extension != ".json" && extension != ".jsonc") ||
      fs::file_size(path, unreadable) > limits::bake_file_bytes)
    return std::nullopt;
  std::string scene;
  Bytes bytes;
  try {
    bytes = read_file(path);
    const Json json = parse_json(as_text(bytes), JsonStyle::typed);
    if (json.is_object() && json.contains("scene") && json["scene"].is_string()) scene = json["scene"];
  } catch (const InputError&) {
    static const std::regex pattern(R"re("scene"\s{0,99}:\s{0,99}"([^"]{1,999})")re");
    const std::string text(as_text(bytes));
    if (std::smatch parts; std::regex_search(text, parts, pattern)) scene = parts[1];
  }
  const fs::path level = resolve_path(path.parent_path(), scene);
  return is_level(level) ? std::optional(fs::weakly_canonical(level, unreadable)) : std::nullopt;
}

void search(const fs::path& folder, std::vector<fs::path>& found, std::set<fs::path>& scenes) {
  for (const fs::path& path : os::list_folder(folder)) {
    std::error_code unreadable;
    if (to_utf8(path.filename()).starts_with('.')) continue;
    if (fs::is_directory(path, unreadable)) {
      if (!fs::is_symlink(path) && !fs::exists(path / layout::index_name, unreadable))
        search(path, found, scenes);
    } else if (is_level(path)) {
      found.push_back(path);
    } else if (const std::optional<fs::path> scene = scene_of(path)) {
      found.push_back(path);
      scenes.insert(*scene);
    }
  }
}

}  // namespace

std::vector<fs::path> find_levels(const fs::path& folder) {
  std::vector<fs::path> found;
  std::set<fs::path> scenes;
  search(folder, found, scenes);
  std::erase_if(found, [&](const fs::path& path) {
    std::error_code unreadable;
    return scenes.contains(fs::weakly_canonical(path, unreadable));
  });
  return found;
}

}  // namespace probekiln
