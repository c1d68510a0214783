// Staging, committing and recovery.
#include "pipeline/output_folder.h"

#include <probekiln.h>

#include <optional>
#include <regex>

#include "formats/files/writer.h"
#include "scenes/input/errors.h"

namespace probekiln {
namespace {

namespace fs = std::filesystem;

constexpr const char* private_folder = ".probekiln";

// The index of the bake before the last commit, kept until its leftover files are gone.
constexpr const char* previous_index = "previous.index";
constexpr const char* next_index = "next.index";

fs::path create_lock_path(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder / private_folder, error);
  if (error) fail("{}: the output folder cannot be written: {}", to_utf8(folder), error.message());
  return folder / private_folder / "lock";
}

struct Index {
  Bytes bytes;
  std::set<std::string> files;
};

// Nothing if the index is missing or cannot be understood.
std::optional<Index> read_index(const fs::path& path) {
  if (!fs::is_regular_file(path)) return std::nullopt;
  Index index{within(to_utf8(path), [&] { return read_file(path); })};
  const auto add = [](void* files, const char* name, int /*needed*/) {
    static_cast<std::set<std::string>*>(files)->insert(name);
  };
  const pk_result result = pk_index_list_files(index.bytes.data(), index.bytes.size(), add, &index.files);
  if (result == PK_ERROR_NEWER_FORMAT)
    fail("{}: {}; choose another output folder", to_utf8(path), pk_result_text(result));
  return result == PK_OK ? std::optional(std::move(index)) : std::nullopt;
}

// Whether the index lists this very file, and not an older or an uncommitted one of the same name.
bool is_listed(const Index& index, const std::string& name, std::uintmax_t size, std::uint64_t sum) {
  return as_text(index.bytes).find(as_text(Writer().name(name).u64(size).u64(sum).bytes())) !=
         std::string_view::npos;
}

}  // namespace

void replace_file(const std::filesystem::path& path, ByteSpan bytes) {
  const std::filesystem::path staged = std::filesystem::path(path) +=
      layout::staged_suffix(checksum(bytes)).data();
  std::error_code error;
  std::filesystem::create_directories(std::filesystem::absolute(path).parent_path(), error);
  if (!error) os::write_durably(staged, bytes);
  if (!error) std::filesystem::rename(staged, path, error);
  if (!error) return;
  std::error_code ignored;
  std::filesystem::remove(staged, ignored);
  fail("{}: cannot be written: {}", to_utf8(path), error.message());
}

OutputFolder::OutputFolder(const fs::path& folder, const std::vector<std::string>& names)
    : folder_(folder), lock_(create_lock_path(folder)) {
  if (!lock_.is_held()) fail("{}: another bake is writing to this folder", to_utf8(folder));
  settle();
  // Finding out now saves the wait for a bake that could not be stored.
  const fs::path trial = folder_ / (std::string(layout::index_name) + layout::staged_suffix(0).data());
  os::write_durably(trial, {});
  fs::remove(trial);

  std::set<std::string> owned;
  for (const std::string& name : ours_) owned.insert(ascii_lower(name));
  for (const std::string& name : names) {
    const fs::path path = folder_ / path_from_utf8(name);
    if (!fs::exists(path) || (owned.contains(ascii_lower(name)) && !fs::is_directory(path))) continue;
    fail(
        "{}: this file is not listed in a {} beside it, so probekiln will not replace it; remove it or "
        "choose another output folder",
        to_utf8(path), layout::index_name);
  }
}

OutputFolder::~OutputFolder() {
  try {
    settle();
  } catch (const std::exception&) {
    // The folder loads as it is, and the next bake settles it or says why it cannot.
  }
}

fs::path OutputFolder::private_file(const char* name) const {
  return folder_ / private_folder / name;
}

void OutputFolder::stage(const std::string& name, ByteSpan bytes) {
  // A staged name is only ever given to a whole file.
  within(name, [&] { os::write_durably(private_file("partial"), bytes); });
  fs::rename(private_file("partial"),
             folder_ / path_from_utf8(name + layout::staged_suffix(checksum(bytes)).data()));
}

void OutputFolder::commit(ByteSpan index) {
  if (const auto old = read_index(folder_ / layout::index_name))
    os::write_durably(private_file(previous_index), old->bytes);
  os::write_durably(private_file(next_index), index);
  os::sync_folder(folder_);
  fs::rename(private_file(next_index), folder_ / layout::index_name);
  os::sync_folder(folder_);
  settle();
}

// Brings the folder into line with its index. It can be stopped and repeated at any point.
void OutputFolder::settle() {
  const std::optional<Index> index = read_index(folder_ / layout::index_name);
  ours_ = index ? index->files : std::set<std::string>();

  // Removal comes first, so that where case is ignored a renamed probe does not lose its new file.
  if (const auto previous = read_index(private_file(previous_index)); previous && index) {
    for (const std::string& name : previous->files) {
      const fs::path path = folder_ / path_from_utf8(name);
      if (!ours_.contains(name) && !fs::is_directory(path)) fs::remove(path);
    }
  }
  for (const char* name : {previous_index, next_index, "partial"}) fs::remove(private_file(name));

  static const std::regex staged(R"((.+)\.([0-9a-f]{16})\.staged)");
  for (const fs::directory_entry& entry :
       std::vector(fs::directory_iterator(folder_), fs::directory_iterator())) {
    const std::string file = to_utf8(entry.path().filename());
    std::smatch parts;
    if (!std::regex_match(file, parts, staged) || !entry.is_regular_file()) continue;
    if (index && is_listed(*index, parts[1], entry.file_size(), std::stoull(parts[2], nullptr, 16))) {
      fs::rename(entry.path(), folder_ / path_from_utf8(parts[1].str()));
    } else {
      fs::remove(entry.path());
    }
  }
}

}  // namespace probekiln
