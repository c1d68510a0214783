// Reads a stream of bits, from the lowest of each byte.
#pragma once

#include <algorithm>

#include "scenes/images/stored_sky.h"
#include "scenes/input/files.h"

namespace probekiln::basis {

class BitReader {
 public:
  explicit BitReader(ByteSpan bytes) : bytes_(bytes) {}

  // Up to 32.
  std::uint32_t take(int count) {
    for (; held_ < count; held_ += 8) {
      if (bytes_.empty()) fail_to_decode("its KTX2 data ends early");
      bits_ |= std::uint64_t{bytes_.front()} << held_;
      bytes_ = bytes_.subspan(1);
    }
    const auto taken = static_cast<std::uint32_t>(bits_ & ((std::uint64_t{1} << count) - 1));
    bits_ >>= count;
    held_ -= count;
    return taken;
  }

  std::uint64_t take64() {
    const std::uint64_t low = take(32);
    return low | std::uint64_t{take(32)} << 32;
  }

 private:
  ByteSpan bytes_;
  std::uint64_t bits_ = 0;
  int held_ = 0;
};

inline ByteSpan part_of(ByteSpan bytes, std::uint64_t offset, std::uint64_t size) {
  if (offset > bytes.size() || size > bytes.size() - offset) fail_to_decode("its KTX2 data ends early");
  return bytes.subspan(offset, size);
}

}  // namespace probekiln::basis
