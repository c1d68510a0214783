// BC6H blends the bits of halves, which is about their logarithm. A line is fitted there, but every choice is
// judged in linear light, relative to each texel's brightness: a channel near zero must not steer the rest.
#include "formats/files/bc6h.h"

#include <half.h>

#include <algorithm>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "runtime/conventions/texel_formats.h"

namespace probekiln {
namespace {

namespace bc6h = texels::bc6h;
using Ends = std::array<glm::vec3, 2>;  // As widened endpoints.

constexpr int refits = 3;

struct Encoding {
  int mode = 0;
  std::array<glm::ivec3, 2> ends{};
  std::array<int, 16> indices{};
  float error = INFINITY;
};

class Block {
 public:
  explicit Block(const std::array<glm::vec3, 16>& texels) : linear_(texels) {
    float mean = 0;
    for (const glm::vec3& texel : texels) mean += glm::length(texel) / 16;
    for (int i = 0; i < 16; ++i) {
      const float length = glm::length(texels[i]), size = length + mean / 16 + 1e-9F;
      worths_[i] = 1 / (size * size);
      const glm::vec3 raised = glm::max(texels[i], std::max(length, mean / 16) / 512);
      for (int c = 0; c < 3; ++c)
        logs_[i][c] = static_cast<float>(imath_float_to_half(raised[c])) * (64.0F / 31) + 1;
      log_worths_[i] = raised * raised * worths_[i] + 1e-6F;
    }
  }

  // The two texels that differ most.
  [[nodiscard]] Ends extremes() const {
    Ends ends = {logs_[0], logs_[0]};
    float widest = 0;
    for (int i = 0; i < 16; ++i) {
      for (int j = 0; j < i; ++j) {
        const glm::vec3 step = logs_[i] - logs_[j];
        const float width = glm::dot(step * step, log_worths_[i] + log_worths_[j]);
        if (width > widest) ends = {logs_[j], logs_[i]};
        widest = std::max(widest, width);
      }
    }
    return ends;
  }

  // Weighted least squares, for these indices.
  [[nodiscard]] Ends refit(const Encoding& encoding) const {
    glm::dvec3 total(0), t(0), tt(0), v(0), tv(0);
    for (int i = 0; i < 16; ++i) {
      const double at = bc6h::weights[encoding.indices[i]] / 64.0;
      const glm::dvec3 worth(log_worths_[i]), value = worth * glm::dvec3(logs_[i]);
      total += worth;
      t += worth * at;
      tt += worth * at * at;
      v += value;
      tv += value * at;
    }
    const glm::dvec3 slope = (total * tv - t * v) / (total * tt - t * t + total * total * 1e-5),
                     first = (v - slope * t) / total;
    return {first, first + slope};
  }

  // The finest mode that holds both ends.
  [[nodiscard]] Encoding encode(const Ends& ends) const {
    Encoding result;
    for (result.mode = 3;; --result.mode) {
      const int lent = bc6h::lent_bits[result.mode];
      for (int end = 0; end < 2; ++end)
        result.ends[end] = glm::ivec3(glm::clamp(ends[end], 0.0F, 65535.0F)) >> (6 - lent);
      const glm::ivec3 gap = glm::abs(result.ends[1] - result.ends[0]);
      if (lent == 0 || std::max({gap.x, gap.y, gap.z}) < 1 << (9 - lent)) break;
    }
    const int bits = 10 + bc6h::lent_bits[result.mode];
    std::array<glm::vec3, 16> palette{};
    for (int index = 0; index < 16; ++index) {
      for (int c = 0; c < 3; ++c) {
        palette[index][c] = texels::from_half(
            bc6h::blend(bc6h::widen(result.ends[0][c], bits), bc6h::widen(result.ends[1][c], bits), index));
      }
    }
    result.error = 0;
    for (int i = 0; i < 16; ++i) {
      float least = INFINITY;
      for (int index = 0; index < 16; ++index) {
        const glm::vec3 miss = palette[index] - linear_[i];
        if (glm::dot(miss, miss) < least) result.indices[i] = index;
        least = std::min(least, glm::dot(miss, miss));
      }
      result.error += least * worths_[i];
    }
    return result;
  }

 private:
  const std::array<glm::vec3, 16>& linear_;
  std::array<glm::vec3, 16> logs_{}, log_worths_{};
  std::array<float, 16> worths_{};
};

std::array<std::uint64_t, 2> pack(Encoding encoding) {
  auto& [mode, ends, indices, error] = encoding;
  if (indices[0] >= 8) {
    std::swap(ends[0], ends[1]);
    for (int& index : indices) index = 15 - index;
  }
  const int lent = bc6h::lent_bits[mode];
  std::uint64_t fields = 0;
  for (int c = 0; c < 3; ++c) {
    std::uint64_t second = lent == 0 ? ends[1][c] : (ends[1][c] - ends[0][c]) & (1023 >> lent);
    for (int bit = 0; bit < lent; ++bit) second |= (ends[0][c] >> (10 + bit) & 1) << (9 - bit);
    fields |= static_cast<std::uint64_t>(ends[0][c] & 1023) << 10 * c | second << (30 + 10 * c);
  }
  std::array<std::uint64_t, 2> words = {fields << 5 | mode << 2 | 3, fields >> 59 | indices[0] << 1};
  for (int i = 1; i < 16; ++i) words[1] |= static_cast<std::uint64_t>(indices[i]) << 4 * i;
  return words;
}

}  // namespace

std::array<std::uint64_t, 2> encode_bc6h(const std::array<glm::vec3, 16>& texels) {
  if (texels == std::array<glm::vec3, 16>{}) return pack({});
  const Block block(texels);
  Encoding latest = block.encode(block.extremes()), best = latest;
  for (int round = 0; round < refits; ++round) {
    latest = block.encode(block.refit(latest));
    if (latest.error < best.error) best = latest;
  }
  return pack(best);
}

}  // namespace probekiln
