// How one probe's SH9 is stored: its first coefficient, and the other eight as ratios to that. docs/files.md
// specifies the bytes.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>

namespace probekiln::record {

// The first coefficient, and a word of flags.
struct Head {
  std::array<float, 3> mean;
  std::uint32_t flags;
};

constexpr std::uint32_t is_valid = 1 << 8;

// A band's ratios lie within plus or minus (its 4 bits of the flags + 1) times this. Light that is nowhere
// negative has none above the root of 5.
constexpr float range_step = 1.0F / 6;

constexpr float band_range(std::uint32_t flags, int band) {
  return static_cast<float>((flags >> 4 * (band - 1) & 15) + 1) * range_step;
}

constexpr int ratio_count = 24, band1_ratios = 9;

// 32 bytes. Each channel keeps the 18 bits of its float that follow the sign.
struct Narrow {
  static constexpr float full_ratio = 127;
  static constexpr int mean_bits = 18, dropped_bits = 13;

  std::uint64_t bits;
  std::array<std::int8_t, ratio_count> ratios;

  [[nodiscard]] Head head() const {
    Head result{{}, static_cast<std::uint32_t>(bits >> 3 * mean_bits)};
    for (std::size_t c = 0; c < 3; ++c) {
      const auto word = static_cast<std::uint32_t>(bits >> mean_bits * c & 0x3ffff) << dropped_bits;
      std::memcpy(&result.mean[c], &word, sizeof word);
    }
    return result;
  }
};

// 64 bytes, for targets that the narrow record would spoil.
struct Wide {
  static constexpr float full_ratio = 32767;

  Head plain;
  std::array<std::int16_t, ratio_count> ratios;

  [[nodiscard]] Head head() const { return plain; }
};

static_assert(sizeof(Narrow) == 32 && sizeof(Wide) == 64);

// Nine coefficients, each red, green and blue.
using Sum = std::array<float, 27>;

template <typename Record>
void add_light(const Record& record, float weight, Sum& sum) {
  const Head head = record.head();
  std::array<float, ratio_count> scales;
  const float first = band_range(head.flags, 1) * (1 / Record::full_ratio),
              second = band_range(head.flags, 2) * (1 / Record::full_ratio);
  for (std::size_t c = 0; c < 3; ++c) {
    const float mean = head.mean[c] * weight;
    sum[c] += mean;
    for (std::size_t i = c; i < ratio_count; i += 3) scales[i] = mean * (i < band1_ratios ? first : second);
  }
  for (std::size_t i = 0; i < ratio_count; ++i)
    sum[3 + i] += scales[i] * static_cast<float>(record.ratios[i]);
}

// A sparse grid finds its probes through bricks of 4 x 4 x 4 cells.
constexpr std::uint32_t brick_side = 4, no_brick = 0xffffffff;
constexpr std::uint8_t no_cell = 255;

struct Brick {
  std::uint32_t first_probe;
  std::array<std::uint8_t, 64> steps;  // From the first probe to each cell's.
};

}  // namespace probekiln::record
