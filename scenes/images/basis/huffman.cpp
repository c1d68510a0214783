// As in Deflate (RFC 1951), but with other runs in the table of lengths.
#include "scenes/images/basis/huffman.h"

namespace probekiln::basis {

HuffmanCode::HuffmanCode(BitReader& reader) : HuffmanCode(read_lengths(reader)) {}

HuffmanCode::HuffmanCode(const std::vector<std::uint8_t>& lengths) {
  for (std::size_t length = 1; length < counts_.size(); ++length) {
    for (std::uint32_t symbol = 0; symbol < lengths.size(); ++symbol) {
      if (lengths[symbol] != length) continue;
      symbols_.push_back(symbol);
      ++counts_[length];
    }
  }
}

std::vector<std::uint8_t> HuffmanCode::read_lengths(BitReader& reader) {
  constexpr std::array<int, 21> order = {17, 18, 19, 20, 0,  8, 7,  9, 6,  10, 5,
                                         11, 4,  12, 3,  13, 2, 14, 1, 15, 16};
  const std::uint32_t count = reader.take(14);
  if (count == 0) return {};
  const std::uint32_t given = reader.take(5);
  if (given > order.size()) fail_to_decode("a BasisLZ table is not valid");
  std::vector<std::uint8_t> own_lengths(order.size()), lengths;
  for (std::uint32_t i = 0; i < given; ++i) own_lengths[order[i]] = static_cast<std::uint8_t>(reader.take(3));
  const HuffmanCode code(own_lengths);

  // Symbols 17 and 18 are runs of zeros, and 19 and 20 repeat the last length.
  constexpr std::array<std::pair<int, std::uint32_t>, 4> runs = {{{3, 3}, {7, 11}, {2, 3}, {7, 7}}};
  while (lengths.size() < count) {
    const std::uint32_t symbol = code.decode(reader);
    if (symbol < 17) {
      lengths.push_back(static_cast<std::uint8_t>(symbol));
      continue;
    }
    const auto [bits, shortest] = runs[symbol - 17];
    const std::uint8_t length = symbol < 19 || lengths.empty() ? 0 : lengths.back();
    lengths.resize(lengths.size() + shortest + reader.take(bits), length);
  }
  if (lengths.size() > count) fail_to_decode("a BasisLZ table is not valid");
  return lengths;
}

// The codes of one length are consecutive numbers, which follow on from those of the length before.
std::uint32_t HuffmanCode::decode(BitReader& reader) const {
  std::uint32_t past_shorter = 0, first_symbol = 0;
  for (std::size_t length = 1; length < counts_.size(); ++length) {
    past_shorter = 2 * past_shorter + reader.take(1);
    if (past_shorter < counts_[length]) return symbols_[first_symbol + past_shorter];
    past_shorter -= counts_[length];
    first_symbol += counts_[length];
  }
  fail_to_decode("its BasisLZ data has an unknown code");
}

}  // namespace probekiln::basis
