// From the appendices on BasisLZ of the KTX 2.0 specification. A block is an endpoint and a selector from two
// codebooks, and alpha is a second slice of such blocks.
#include "scenes/images/basis/etc1s.h"

#include <glm/common.hpp>
#include <optional>

#include "scenes/images/basis/blocks.h"
#include "scenes/images/basis/huffman.h"

namespace probekiln::basis {
namespace {

using Palette = std::array<glm::u8vec4, 4>;

std::vector<Palette> read_palettes(BitReader reader, std::uint32_t count) {
  // ETC1's small and large steps for each intensity.
  constexpr std::array<std::array<int, 2>, 8> steps = {
      {{2, 8}, {5, 17}, {9, 29}, {13, 42}, {18, 60}, {24, 80}, {33, 106}, {47, 183}}};
  const std::array<HuffmanCode, 3> colors = {HuffmanCode(reader), HuffmanCode(reader), HuffmanCode(reader)};
  const HuffmanCode intensities(reader);
  const bool is_grey = reader.take(1) != 0;
  std::vector<Palette> palettes(count);
  std::uint32_t intensity = 0;
  glm::uvec3 color(16);
  for (Palette& palette : palettes) {
    intensity = (intensity + intensities.decode(reader)) % 8;
    for (int c = 0; c < 3; ++c)
      color[c] = is_grey && c > 0 ? color[0] : (color[c] + colors[(color[c] + 2) / 12].decode(reader)) % 32;
    const glm::ivec3 base(color << 3U | color >> 2U);
    const auto [small, large] = steps[intensity];
    const auto moved = [&](int step) { return glm::u8vec4(glm::clamp(base + step, 0, 255), 255); };
    palette = {moved(-large), moved(-small), moved(small), moved(large)};
  }
  return palettes;
}

// Each has two bits for each texel.
std::vector<std::uint32_t> read_selectors(BitReader reader, std::uint32_t count) {
  if (reader.take(2) != 0) fail_to_decode("its BasisLZ selectors are in a codebook that it does not hold");
  const std::optional<HuffmanCode> changes =
      reader.take(1) != 0 ? std::nullopt : std::optional(HuffmanCode(reader));
  std::vector<std::uint32_t> selectors(count);
  for (std::uint32_t i = 0; i < count; ++i) {
    selectors[i] = i > 0 && changes ? selectors[i - 1] : reader.take(32);
    for (int row = 0; i > 0 && changes && row < 4; ++row)
      selectors[i] ^= (changes->decode(reader) & 255) << 8 * row;
  }
  return selectors;
}

struct Codebooks {
  std::vector<Palette> palettes;
  std::vector<std::uint32_t> selectors;
  HuffmanCode predictions, endpoint_steps, selector_symbols, selector_runs;
  std::uint32_t history_size;
};

// A number in chunks of `bits`, each followed by whether there is another.
std::uint64_t read_count(BitReader& reader, int bits) {
  std::uint64_t count = 0;
  for (int shift = 0; shift < 32; shift += bits) {
    count |= std::uint64_t{reader.take(bits)} << shift;
    if (reader.take(1) == 0) return count;
  }
  fail_to_decode("a BasisLZ run is too long");
}

class SliceReader {
 public:
  SliceReader(const Codebooks& books, ByteSpan bytes, int columns)
      : books_(books),
        reader_(bytes),
        group_predictions_((columns + 1) / 2),
        above_(columns),
        here_(columns),
        history_(books.history_size),
        rover_(history_.size() / 2) {}

  Block next(int column, int row) {
    const std::uint32_t endpoint = next_endpoint(column, row), selector = next_selector();
    if (endpoint >= books_.palettes.size() || selector >= books_.selectors.size())
      fail_to_decode("a BasisLZ block is not in its codebook");
    Block block;
    for (int i = 0; i < 16; ++i)
      block[i] = books_.palettes[endpoint][books_.selectors[selector] >> 2 * i & 3];
    return block;
  }

 private:
  // Two bits for each of 2 x 2 blocks. A further symbol repeats the last.
  std::uint32_t next_predictions() {
    if (prediction_run_ == 0) {
      const std::uint32_t symbol = books_.predictions.decode(reader_);
      prediction_run_ = symbol == 256 ? read_count(reader_, 4) + 3 : 1;
      if (symbol != 256) last_predictions_ = symbol;
    }
    --prediction_run_;
    return last_predictions_;
  }

  // That of the block to the left, above, or above and to the left; or else a step on from the last.
  std::uint32_t next_endpoint(int column, int row) {
    if (column == 0) above_.swap(here_);
    if (column % 2 == 0 && row % 2 == 0) group_predictions_[column / 2] = next_predictions();
    const std::uint32_t prediction = group_predictions_[column / 2] >> (2 * (column % 2) + 4 * (row % 2)) & 3;
    if (prediction < 3 && ((prediction != 1 && column == 0) || (prediction != 0 && row == 0)))
      fail_to_decode("a BasisLZ block follows one that is not there");
    if (prediction == 1) endpoint_ = above_[column];
    if (prediction == 2) endpoint_ = above_[column - 1];
    if (prediction == 3) {
      endpoint_ += books_.endpoint_steps.decode(reader_);
      if (endpoint_ >= books_.palettes.size())
        endpoint_ -= static_cast<std::uint32_t>(books_.palettes.size());
    }
    return here_[column] = endpoint_;
  }

  // Symbols past the codebook's are places in a history of those used lately, and then a run of its first.
  std::uint32_t next_selector() {
    const auto count = static_cast<std::uint32_t>(books_.selectors.size());
    std::uint32_t symbol = selector_run_ > 0 ? count : books_.selector_symbols.decode(reader_);
    if (selector_run_ == 0 && symbol == count + history_.size()) {
      const std::uint32_t run = books_.selector_runs.decode(reader_);
      selector_run_ = (run == 63 ? read_count(reader_, 7) : run) + 3;
      symbol = count;
    }
    if (selector_run_ > 0) --selector_run_;
    if (symbol < count) {
      if (history_.empty()) return symbol;
      history_[rover_] = symbol;
      rover_ = rover_ + 1 < history_.size() ? rover_ + 1 : history_.size() / 2;
      return symbol;
    }
    const std::uint32_t place = symbol - count;
    if (place >= history_.size()) fail_to_decode("a BasisLZ block is not in its codebook");
    std::swap(history_[place], history_[place / 2]);
    return history_[place / 2];
  }

  const Codebooks& books_;
  BitReader reader_;
  std::vector<std::uint32_t> group_predictions_, above_, here_, history_;
  std::size_t rover_;
  std::uint32_t last_predictions_ = 0, endpoint_ = 0;
  std::uint64_t prediction_run_ = 0, selector_run_ = 0;
};

}  // namespace

Image decode_etc1s(glm::ivec2 size, std::uint64_t image_count, ByteSpan shared, ByteSpan level) {
  constexpr std::uint64_t header_bytes = 20, image_bytes = 20;
  BitReader header(shared);
  const std::uint32_t endpoint_count = header.take(16), selector_count = header.take(16);
  std::uint64_t offset = header_bytes + image_count * image_bytes;
  const auto next_section = [&] {
    const ByteSpan bytes = part_of(shared, offset, header.take(32));
    offset += bytes.size();
    return BitReader(bytes);
  };
  const BitReader endpoints = next_section(), selectors = next_section();
  BitReader tables = next_section();
  const Codebooks books{read_palettes(endpoints, endpoint_count),
                        read_selectors(selectors, selector_count),
                        HuffmanCode(tables),
                        HuffmanCode(tables),
                        HuffmanCode(tables),
                        HuffmanCode(tables),
                        tables.take(13)};

  header.take64();  // The length of further data, and the first image's flags.
  const auto next_slice = [&] {
    const std::uint32_t start = header.take(32);
    return part_of(level, start, header.take(32));
  };
  const ByteSpan color_bytes = next_slice(), alpha_bytes = next_slice();
  SliceReader colors(books, color_bytes, blocks_in(size).x), alphas(books, alpha_bytes, blocks_in(size).x);
  return join_blocks(size, [&](int column, int row) {
    Block block = colors.next(column, row);
    if (alpha_bytes.empty()) return block;
    const Block alpha = alphas.next(column, row);
    for (std::size_t i = 0; i < block.size(); ++i) block[i].a = alpha[i].g;
    return block;
  });
}

}  // namespace probekiln::basis
