// From the chapters on UASTC and ASTC of the Khronos Data Format Specification, version 1.4.
#include "scenes/images/basis/uastc.h"

#include <bit>
#include <string_view>

#include "scenes/images/basis/bit_reader.h"

namespace probekiln::basis {
namespace {

// The subset of each texel.
using Patterns = std::span<const std::string_view>;
constexpr auto one_subset = std::to_array<std::string_view>({"0000000000000000"});
constexpr auto two_subsets = std::to_array<std::string_view>(
    {"0011001100110011", "0001000100010001", "1000100010001000", "0001001100110111", "1111111011101100",
     "0011011101111111", "1110110010000000", "1111111011001000", "0000000000010011", "1100100000000000",
     "0000000101111111", "1111111111101000", "1110100000000000", "1111111100000000", "0000111111111111",
     "1111111111110000", "1000111011111111", "1111111101110001", "0111001100010000", "0011000100000000",
     "0000100011001110", "1111111101110011", "1000110011001110", "0011000100010000", "1111011101110011",
     "0110011001100110", "1111000000001111", "1010101010101010", "1111000011110000", "1001001101101100"});
constexpr auto other_two_subsets = std::to_array<std::string_view>(
    {"0000111100000000", "0010001000100010", "1100110010000000", "0000000100110011", "1111111100001111",
     "0100010001000100", "0001001111111111", "0111001100110011", "1100000000111100", "0111011100000000",
     "0000000011101110", "1100000000001100", "0111001100000000", "0000000111111111", "1111111111110110",
     "1100110011001000", "1111111110001000", "0011011011001000", "1111011100000000"});
constexpr auto three_subsets = std::to_array<std::string_view>(
    {"0000000011221122", "1111111100002222", "1111000000002222", "1111222200000000", "1120112011201120",
     "0112011201120112", "0211021102110211", "2000200021112111", "2012201220122012", "1111000022221111",
     "0022001100110022"});

struct Mode {
  std::uint32_t code;
  int code_bits, hint_bits;  // Hints serve only other block formats.
  int channels;              // 2 is grey and alpha, and 0 is one colour.
  int radix, endpoint_bits;  // An endpoint has a digit of this radix above its bits.
  int weight_bits;
  int planes = 1, subsets = 1;
  Patterns patterns = one_subset;
};

constexpr auto modes = std::to_array<Mode>({
    {0x01, 4, 15, 3, 3, 6, 4},
    {0x35, 6, 15, 3, 1, 8, 2},
    {0x1d, 5, 15, 3, 1, 4, 3, 1, 2, two_subsets},
    {0x03, 5, 15, 3, 3, 2, 2, 1, 3, three_subsets},
    {0x13, 5, 15, 3, 5, 3, 2, 1, 2, two_subsets},
    {0x0b, 5, 15, 3, 1, 8, 3},
    {0x1b, 5, 15, 3, 5, 5, 2, 2},
    {0x07, 5, 15, 3, 5, 3, 2, 1, 2, other_two_subsets},
    {0x17, 5, 0, 0, 1, 8, 0},
    {0x0f, 5, 23, 4, 1, 4, 2, 1, 2, two_subsets},
    {0x02, 3, 17, 4, 3, 4, 4},
    {0x00, 2, 17, 4, 3, 4, 2, 2},
    {0x06, 3, 17, 4, 3, 6, 3},
    {0x1f, 5, 23, 4, 1, 8, 1, 2},
    {0x0d, 5, 23, 4, 1, 8, 2},
    {0x05, 7, 23, 2, 1, 8, 4},
    {0x15, 6, 23, 2, 1, 8, 2, 1, 2, two_subsets},
    {0x25, 6, 23, 2, 1, 8, 2, 2},
    {0x09, 4, 15, 3, 1, 5, 5},
});

std::uint32_t replicate(std::uint32_t value, int bits, int width) {
  std::uint32_t wide = 0;
  for (int shift = width - bits; shift > -bits; shift -= bits)
    wide |= shift >= 0 ? value << shift : value >> -shift;
  return wide;
}

// The lowest bit mirrors the value, and the others are scattered over nine.
std::uint32_t unquantise(const Mode& mode, std::uint32_t digit, std::uint32_t bits) {
  if (mode.radix == 1) return replicate(bits, mode.endpoint_bits, 8);
  const std::uint32_t mirror = bits & 1 ? 0x1ff : 0, high = bits >> 1;
  std::uint32_t value = 0;
  switch (mode.endpoint_bits) {
    case 2: value = digit * 93 + high * 0x116; break;
    case 3: value = digit * 26 + (high << 7 | high << 1 | high >> 1); break;
    case 4: value = digit * 22 + (high << 6 | high); break;
    case 5: value = digit * 6 + (high << 5 | high >> 3); break;
    default: value = digit * 5 + (high << 4 | high >> 4);
  }
  return (mirror & 0x80) | (value ^ mirror) >> 2;
}

// Each subset has a low and a high one for each channel. Trits come five to a number, and quints three.
std::array<std::uint32_t, 18> read_endpoints(const Mode& mode, BitReader& reader) {
  const int count = 2 * mode.channels * mode.subsets, packed = mode.radix == 3 ? 5 : 3;
  std::array<std::uint32_t, 18> endpoints{};
  for (int first = 0; mode.radix > 1 && first < count; first += packed) {
    const int end = std::min(first + packed, count);
    std::uint32_t range = 1;
    for (int i = first; i < end; ++i) range *= mode.radix;
    std::uint32_t digits = reader.take(static_cast<int>(std::bit_width(range - 1)));
    for (int i = first; i < end; ++i, digits /= mode.radix) endpoints[i] = digits % mode.radix;
  }
  for (int i = 0; i < count; ++i)
    endpoints[i] = unquantise(mode, endpoints[i], reader.take(mode.endpoint_bits));
  return endpoints;
}

}  // namespace

Block decode_uastc_block(ByteSpan bytes) {
  const auto* const mode = std::ranges::find_if(
      modes, [&](const Mode& m) { return (bytes[0] & ((1U << m.code_bits) - 1)) == m.code; });
  if (mode == modes.end()) fail_to_decode("a UASTC block has an unknown mode");
  BitReader reader(bytes);
  reader.take(mode->code_bits + mode->hint_bits);
  Block block{};
  if (mode->channels == 0) {
    block.fill({bytes[0] >> 5 | bytes[1] << 3, bytes[1] >> 5 | bytes[2] << 3, bytes[2] >> 5 | bytes[3] << 3,
                bytes[3] >> 5 | bytes[4] << 3});
    return block;
  }
  const std::uint32_t number = reader.take(static_cast<int>(std::bit_width(mode->patterns.size() - 1)));
  if (number >= mode->patterns.size()) fail_to_decode("a UASTC block has an unknown pattern");
  const std::string_view pattern = mode->patterns[number];
  const int second_plane = mode->planes == 1     ? -1
                           : mode->channels == 2 ? 3
                                                 : static_cast<int>(reader.take(2));
  const std::array<std::uint32_t, 18> endpoints = read_endpoints(*mode, reader);

  for (std::size_t texel = 0; texel < block.size(); ++texel) {
    // The first texel of a subset leaves out its highest bit.
    const int bits = mode->weight_bits - (pattern.find(pattern[texel]) == texel ? 1 : 0);
    std::array<std::uint32_t, 2> weights{};
    for (int plane = 0; plane < mode->planes; ++plane) {
      weights[plane] = replicate(reader.take(bits), mode->weight_bits, 6);
      weights[plane] += weights[plane] > 32 ? 1 : 0;
    }
    block[texel].a = 255;
    for (int c = 0; c < (mode->channels == 3 ? 3 : 4); ++c) {
      const int low = 2 * ((pattern[texel] - '0') * mode->channels + (mode->channels == 2 ? c / 3 : c));
      const std::uint32_t weight = weights[c == second_plane ? 1 : 0];
      block[texel][c] = static_cast<std::uint8_t>(
          (257 * (endpoints[low] * (64 - weight) + endpoints[low + 1] * weight) + 32) >> 14);
    }
  }
  return block;
}

}  // namespace probekiln::basis
