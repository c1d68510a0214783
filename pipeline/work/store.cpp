// Files are not flushed to the disk: one that a power cut spoils is only made again.
#include "pipeline/work/store.h"

#include <random>
#include <regex>

#include "pipeline/os.h"
#include "scenes/input/errors.h"

namespace probekiln {
namespace {

namespace fs = std::filesystem;

constexpr const char* work_folder = "work";

Key seal_of(const fs::path& path, const Bytes& bytes) {
  return key_of(build_id(), to_utf8(path.filename()), bytes);
}

std::optional<Bytes> read_sealed(const fs::path& path) {
  if (std::error_code unreadable; !fs::is_regular_file(path, unreadable)) return std::nullopt;
  Bytes bytes = within(to_utf8(path), [&] { return read_file(path, UINT64_MAX); });
  if (bytes.size() < sizeof(Key)) return std::nullopt;
  const auto seal = archive::load<Key>(ByteSpan(bytes).last(sizeof(Key)));
  bytes.resize(bytes.size() - sizeof(Key));
  return seal == seal_of(path, bytes) ? std::optional(std::move(bytes)) : std::nullopt;
}

void write_sealed(const fs::path& folder, const fs::path& path, Bytes bytes) {
  std::ranges::copy(archive::save(seal_of(path, bytes)), std::back_inserter(bytes));
  std::random_device random;
  os::create_folder(folder / work_folder);
  os::replace_through(folder / work_folder / fmt::format("{:08x}{:08x}.part", random(), random()), path,
                      bytes, os::Flush::no);
}

}  // namespace

std::optional<Bytes> Store::find(const Key& key) const {
  if (const std::lock_guard lock(mutex_); mode_ == Mode::fresh && !own_.contains(key)) return std::nullopt;
  return read_sealed(folder_ / work_folder / to_hex(key));
}

void Store::put(const Key& key, Bytes bytes) {
  if (mode_ == Mode::read_only) return;
  write_sealed(folder_, folder_ / work_folder / to_hex(key), std::move(bytes));
  const std::lock_guard lock(mutex_);
  own_.insert(key);
}

void Store::keep_only(const std::set<Key>& keys) const {
  static const std::regex ours(R"([0-9a-f]{32}|[0-9a-f]{16}\.part)");
  std::set<std::string> kept;
  for (const Key& key : keys) kept.insert(to_hex(key));
  for (const fs::path& path : os::list_folder(folder_ / work_folder)) {
    const std::string name = to_utf8(path.filename());
    std::error_code ignored;
    if (!kept.contains(name) && std::regex_match(name, ours)) fs::remove(path, ignored);
  }
}

std::optional<Bytes> Store::find_record(const std::string& name) const {
  return read_sealed(folder_ / name);
}

void Store::put_record(const std::string& name, Bytes bytes) const {
  if (mode_ != Mode::read_only) write_sealed(folder_, folder_ / name, std::move(bytes));
}

}  // namespace probekiln
