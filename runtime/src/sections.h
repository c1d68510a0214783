// The checksummed container of tagged sections that probes.index and .sh9 files share.
#pragma once

#include <initializer_list>

#include "reader.h"

namespace probekiln::runtime {

// XXH64 with seed 0.
std::uint64_t checksum(const std::uint8_t* data, std::size_t size);

// A file that matches the index needs no second checksum.
enum class Checksum { check, known };

class Sections {
 public:
  // Checks the header, the checksum, the size of each section, and that every required section is known.
  pk_result open(Reader file, std::string_view magic, Checksum sum,
                 std::initializer_list<std::uint32_t> known_tags);

  // Calls visit(Reader& payload) for each section with the tag. False if a visit left its reader failed.
  template <typename Visit>
  [[nodiscard]] bool each(std::uint32_t tag, Visit visit) const {
    for (Reader rest = body_; rest.left() > 0;) {
      Section section = next(rest);
      if (section.tag != tag) continue;
      visit(section.payload);
      if (!section.payload.ok()) return false;
    }
    return true;
  }

  [[nodiscard]] std::size_t count(std::uint32_t tag) const;

  // The payload of a section that must be there exactly once; a failed reader otherwise.
  [[nodiscard]] Reader only(std::uint32_t tag) const;

 private:
  struct Section {
    std::uint32_t tag = 0, flags = 0;
    Reader payload;
  };
  static Section next(Reader& rest);

  Reader body_;
};

template <typename T>
T element(const std::uint8_t* array, std::size_t index) {
  T value;
  std::memcpy(&value, array + index * sizeof value, sizeof value);
  return value;
}

}  // namespace probekiln::runtime
