// The canonical Huffman codes of BasisLZ.
#pragma once

#include <array>

#include "scenes/images/basis/bit_reader.h"

namespace probekiln::basis {

class HuffmanCode {
 public:
  // Reads its table.
  explicit HuffmanCode(BitReader& reader);

  std::uint32_t decode(BitReader& reader) const;

 private:
  explicit HuffmanCode(const std::vector<std::uint8_t>& lengths);

  static std::vector<std::uint8_t> read_lengths(BitReader& reader);

  std::array<std::uint32_t, 17> counts_{};  // Of the codes of each length.
  std::vector<std::uint32_t> symbols_;      // In the order of their codes.
};

}  // namespace probekiln::basis
