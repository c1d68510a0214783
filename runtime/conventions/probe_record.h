// How one probe's SH9 is stored: its first coefficient, and the other eight as ratios to that. docs/files.md
// specifies the bytes.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>

namespace probekiln::record {

// The first coefficient, and a word of flags.
struct Head {
  std::array<float, 3> mean;
  std::uint32_t flags;
};

constexpr std::uint32_t is_valid = 1 << 8, is_moved = 1 << 9;

// A band's ratios lie within plus or minus (its 4 bits of the flags + 1) times this. Light that is nowhere
// negative has none above the root of 5.
constexpr float range_step = 1.0F / 6;

constexpr float band_range(std::uint32_t flags, int band) {
  return static_cast<float>((flags >> 4 * (band - 1) & 15) + 1) * range_step;
}

// Eight for red, then green, then blue. The first three of each are band 1.
constexpr std::size_t channel_ratios = 8, band1_ratios = 3;
template <typename T>
using Ratios = std::array<std::array<T, channel_ratios>, 3>;

// 32 bytes. Each channel keeps the 18 bits of its float that follow the sign.
struct Narrow {
  static constexpr float full_ratio = 127;
  static constexpr int mean_bits = 18, dropped_bits = 13;

  std::uint64_t bits;
  Ratios<std::int8_t> ratios;

  [[nodiscard]] Head head() const {
    Head result{{}, static_cast<std::uint32_t>(bits >> 3 * mean_bits)};
    for (std::size_t c = 0; c < 3; ++c) {
      const auto word = static_cast<std::uint32_t>(bits >> mean_bits * c & 0x3ffff) << dropped_bits;
      std::memcpy(&result.mean[c], &word, sizeof word);
    }
    return result;
  }

  void set_head(const Head& head) {
    bits = std::uint64_t{head.flags} << 3 * mean_bits;
    for (std::size_t c = 0; c < 3; ++c) {
      std::uint32_t word = 0;
      std::memcpy(&word, &head.mean[c], sizeof word);
      bits |= std::uint64_t{(word + (1U << (dropped_bits - 1))) >> dropped_bits} << mean_bits * c;
    }
  }
};

// 64 bytes, for targets that the narrow record would spoil.
struct Wide {
  static constexpr float full_ratio = 32767;

  Head plain;
  Ratios<std::int16_t> ratios;

  [[nodiscard]] Head head() const { return plain; }
  void set_head(const Head& head) { plain = head; }
};

static_assert(sizeof(Narrow) == 32 && sizeof(Wide) == 64);

// Light in the order of a record.
struct Light {
  Ratios<float> rest{};
  std::array<float, 3> mean{};

  [[nodiscard]] float at(std::size_t coefficient, std::size_t channel) const {
    return coefficient == 0 ? mean[channel] : rest[channel][coefficient - 1];
  }
  float& at(std::size_t coefficient, std::size_t channel) {
    return coefficient == 0 ? mean[channel] : rest[channel][coefficient - 1];
  }
};

// `weights` are for red, green and blue.
template <typename Record>
void add_light(const Record& record, const std::array<float, 3>& weights, Light& sum) {
  const Head head = record.head();
  const float first = band_range(head.flags, 1) * (1 / Record::full_ratio),
              second = band_range(head.flags, 2) * (1 / Record::full_ratio);
  for (std::size_t c = 0; c < 3; ++c) {
    const float mean = head.mean[c] * weights[c];
    sum.mean[c] += mean;
    for (std::size_t i = 0; i < channel_ratios; ++i)
      sum.rest[c][i] += mean * (i < band1_ratios ? first : second) * static_cast<float>(record.ratios[c][i]);
  }
}

// More would be refused by a reader.
constexpr float brightest = 9e29F;

template <typename Record>
Record quantise(const Light& light, bool valid, bool moved = false) {
  const auto bounded = [](float value, float low, float high) {
    return value > low ? std::min(value, high) : low;
  };
  Head head{{}, (valid ? is_valid : 0) | (moved ? is_moved : 0)};
  std::array<float, 2> largest{};
  for (std::size_t c = 0; c < 3; ++c) {
    head.mean[c] = bounded(light.mean[c], 0, brightest);
    for (std::size_t i = 0; head.mean[c] > 0 && i < channel_ratios; ++i) {
      float& band = largest[i < band1_ratios ? 0 : 1];
      band = std::max(band, bounded(std::abs(light.rest[c][i]) / head.mean[c] / range_step, 0, 15));
    }
  }
  head.flags |= static_cast<std::uint32_t>(largest[0]) | static_cast<std::uint32_t>(largest[1]) << 4;
  Record stored{};
  stored.set_head(head);
  head = stored.head();
  for (std::size_t c = 0; c < 3; ++c) {
    for (std::size_t i = 0; head.mean[c] > 0 && i < channel_ratios; ++i) {
      const float share = light.rest[c][i] / head.mean[c] / band_range(head.flags, i < band1_ratios ? 1 : 2);
      stored.ratios[c][i] = static_cast<std::decay_t<decltype(stored.ratios[c][i])>>(
          std::floor(bounded(share, -1, 1) * Record::full_ratio + 0.5F));
    }
  }
  return stored;
}

// What a probe shows of a grid's sun. Both parts are interpolated, and only then is the exposure clamped from
// 0 to 1.
struct SunShare {
  static constexpr float full_tint = 255, exposure_unit = 64, no_exposure = 96;

  std::array<std::uint8_t, 3> tint;
  std::uint8_t exposure;
};

// A probe's shadowmask is four such exposures.
constexpr auto all_exposed = static_cast<std::uint8_t>(SunShare::no_exposure + SunShare::exposure_unit);

// A sparse grid finds its probes through bricks of 4 x 4 x 4 cells.
constexpr std::uint32_t brick_side = 4, no_brick = 0xffffffff;
constexpr std::uint8_t no_cell = 255;

struct Brick {
  std::uint32_t first_probe;
  std::array<std::uint8_t, 64> steps;  // From the first probe to each cell's.
};

}  // namespace probekiln::record
