// Finished work, as plain files in a bake's cache folder.
//
// A file appears only when it is whole, and carries a checksum that also covers its name and the build. One
// that fails it counts as missing. So any number of processes can share a store, and any of them can be
// killed.
//
// The folder may hold other people's files. Ours all have one extension, and no other is touched.
#pragma once

#include <mutex>

#include "pipeline/disk/disk.h"
#include "pipeline/work/key.h"

namespace probekiln {

class Store {
 public:
  enum class Mode {
    normal,
    fresh,  // Work from before counts as missing. Records do not.
  };

  // With no disk it only reads, and what is put is dropped.
  explicit Store(std::filesystem::path folder, const Disk* disk = nullptr, Mode mode = Mode::normal)
      : folder_(std::move(folder)), disk_(disk), mode_(mode) {}

  // Keeps other bakes from the folder, which it creates. Shards share theirs.
  void lock(os::FileLock::Kind kind);

  // All but keep_only() are safe from many threads.
  [[nodiscard]] std::optional<Bytes> find(const Key& key) const;
  void put(const Key& key, Bytes bytes);

  template <typename T>
  [[nodiscard]] std::optional<T> find_as(const Key& key) const {
    const std::optional<Bytes> bytes = find(key);
    return bytes ? std::optional<T>(archive::load<T>(*bytes)) : std::nullopt;
  }

  template <typename Make>
  auto find_or_make(const Key& key, Make make) {
    if (auto found = find_as<decltype(make())>(key)) return std::move(*found);
    auto made = make();
    put(key, archive::save(made));
    return made;
  }

  // Deletes all other work, and what killed processes left half written.
  void keep_only(const std::set<Key>& keys) const;

  // Records have names rather than keys.
  [[nodiscard]] std::optional<Bytes> find_record(const std::string& name) const;
  void put_record(const std::string& name, Bytes bytes) const;
  void remove_record(const std::string& name) const;

  // With the time at which each was put. Damaged ones, and those of other builds, are among them.
  [[nodiscard]] std::map<std::string, std::filesystem::file_time_type> list_records() const;

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }

 private:
  void write_sealed(const std::filesystem::path& path, Bytes bytes) const;
  void discard(const std::filesystem::path& path) const;

  std::filesystem::path folder_;
  const Disk* disk_;
  Mode mode_;
  mutable std::mutex mutex_;
  std::set<Key> own_;
  std::optional<os::FileLock> lock_;
};

}  // namespace probekiln
