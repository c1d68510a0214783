// The ways that a texture's texels are stored, and how to read one.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace probekiln::texels {

enum class Format : std::uint32_t { rgba16f, r11g11b10, rgb9e5, bc6h };
inline constexpr std::array<const char*, 4> format_names = {"rgba16f", "r11g11b10", "rgb9e5", "bc6h"};

struct Layout {
  std::uint32_t block_side, block_bytes, type_size;
  std::uint32_t vk_format, dxgi_format, gl_internal_format;
  std::uint32_t gl_format, gl_type;  // Zero for a compressed format.
  std::uint32_t gl_base_format;

  [[nodiscard]] constexpr std::uint64_t image_bytes(std::uint64_t side) const {
    const std::uint64_t blocks = (side + block_side - 1) / block_side;
    return blocks * blocks * block_bytes;
  }

  // As a KTX 1 header has them.
  [[nodiscard]] constexpr std::array<std::uint32_t, 5> gl_words() const {
    return {gl_type, type_size, gl_format, gl_internal_format, gl_base_format};
  }
};

inline constexpr std::array<Layout, 4> layouts = {{{1, 8, 2, 97, 10, 0x881a, 0x1908, 0x140b, 0x1908},
                                                   {1, 4, 4, 122, 26, 0x8c3a, 0x1907, 0x8c3b, 0x1907},
                                                   {1, 4, 4, 123, 67, 0x8c3d, 0x1907, 0x8c3e, 0x1907},
                                                   {4, 16, 1, 143, 95, 0x8e8f, 0, 0, 0x1907}}};

constexpr const Layout& layout_of(Format format) {
  return layouts[static_cast<std::size_t>(format)];
}

// The half must be finite and not negative.
inline float from_half(std::uint32_t half) {
  if (half < 0x400) return static_cast<float>(half) * 0x1p-24F;
  const std::uint32_t bits = (half << 13) + ((127 - 15) << 23);
  float value = 0;
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

// Only the four modes of BC6H that have one pair of endpoints are written and read. A block is five bits of
// mode, three 10-bit fields for each endpoint, and 16 indices of four bits, of which the first lacks its top
// one. In the later modes the second endpoint is a difference, and lends its top bits, reversed, to the
// first.
namespace bc6h {

constexpr std::array<int, 4> lent_bits = {0, 1, 2, 6};
constexpr std::array<int, 16> weights = {0, 4, 9, 13, 17, 21, 26, 30, 34, 38, 43, 47, 51, 55, 60, 64};

constexpr bool is_known(std::uint8_t first_byte) {
  return (first_byte & 0x13) == 3;
}

constexpr int widen(int endpoint, int bits) {
  if (bits == 16 || endpoint == 0) return endpoint;
  return endpoint == (1 << bits) - 1 ? 0xffff : ((endpoint << 16) + 0x8000) >> bits;
}

// From widened endpoints to the bits of a half.
constexpr std::uint32_t blend(int first, int second, int index) {
  return static_cast<std::uint32_t>(
      ((first * (64 - weights[index]) + second * weights[index] + 32) >> 6) * 31 >> 6);
}

inline float read(const std::uint8_t* block, int texel, int channel) {
  std::array<std::uint64_t, 2> words{};
  std::memcpy(words.data(), block, sizeof words);
  const std::uint64_t fields = words[0] >> 5 | words[1] << 59;
  const int lent = lent_bits[block[0] >> 2 & 3], bits = 10 + lent;
  auto first = static_cast<int>(fields >> 10 * channel & 1023),
       second = static_cast<int>(fields >> (30 + 10 * channel) & 1023);
  if (lent > 0) {
    for (int bit = 0; bit < lent; ++bit) first |= (second >> (9 - bit) & 1) << (10 + bit);
    const int sign = 1 << (9 - lent);
    second = (first + (second & (sign - 1)) - (second & sign)) & ((1 << bits) - 1);
  }
  const auto index = static_cast<int>(texel == 0 ? words[1] >> 1 & 7 : words[1] >> 4 * texel & 15);
  return from_half(blend(widen(first, bits), widen(second, bits), index));
}

}  // namespace bc6h

// Of square images that lie one under another. `texel` counts along their rows.
inline std::array<float, 3> read(Format format, const std::uint8_t* images, std::size_t side,
                                 std::size_t texel) {
  if (format == Format::rgba16f) {
    std::array<std::uint16_t, 3> halves{};
    std::memcpy(halves.data(), images + texel * 8, sizeof halves);
    return {from_half(halves[0]), from_half(halves[1]), from_half(halves[2])};
  }
  std::array<float, 3> value{};
  if (format == Format::bc6h) {
    const std::size_t x = texel % side, y = texel / side % side, across = (side + 3) / 4;
    const std::uint8_t* block = images + 16 * ((texel / side / side * across + y / 4) * across + x / 4);
    for (int c = 0; c < 3; ++c) value[c] = bc6h::read(block, static_cast<int>(y % 4 * 4 + x % 4), c);
    return value;
  }
  std::uint32_t word = 0;
  std::memcpy(&word, images + texel * 4, sizeof word);
  for (int c = 0; c < 3; ++c) {
    value[c] =
        format == Format::r11g11b10
            ? from_half(c < 2 ? (word >> 11 * c & 0x7ff) << 4 : word >> 22 << 5)
            : static_cast<float>(word >> 9 * c & 511) * 0x1p-24F * static_cast<float>(1U << (word >> 27));
  }
  return value;
}

}  // namespace probekiln::texels
