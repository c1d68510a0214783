// Reads the container. The only file that calls Zstandard.
#include "scenes/images/basis/ktx2_file.h"

#include <zstd.h>

#include "scenes/images/basis/bit_reader.h"
#include "scenes/images/basis/etc1s.h"
#include "scenes/images/basis/uastc.h"

namespace probekiln {
namespace {

constexpr std::uint32_t etc1s_model = 163, uastc_model = 166;
constexpr std::uint32_t no_scheme = 0, basis_lz_scheme = 1, zstandard_scheme = 2;
constexpr std::uint32_t etc1s_green_channel = 4;

std::uint32_t word_at(ByteSpan bytes, std::uint64_t offset) {
  return basis::BitReader(basis::part_of(bytes, offset, 4)).take(32);
}

// That of the offset and the length which stand at `offset`.
ByteSpan range_at(ByteSpan file, std::uint64_t offset) {
  basis::BitReader reader(basis::part_of(file, offset, 16));
  const std::uint64_t start = reader.take64();
  return basis::part_of(file, start, reader.take64());
}

Image decode_uastc(glm::ivec2 size, std::uint32_t scheme, ByteSpan level) {
  const glm::ivec2 blocks = basis::blocks_in(size);
  Bytes inflated;
  if (scheme == zstandard_scheme) {
    inflated.resize(basis::uastc_block_bytes * blocks.x * blocks.y);
    if (ZSTD_decompress(inflated.data(), inflated.size(), level.data(), level.size()) != inflated.size())
      fail_to_decode("its Zstandard data is not valid");
    level = inflated;
  }
  return basis::join_blocks(size, [&](int column, int row) {
    const std::size_t number = static_cast<std::size_t>(row) * blocks.x + column;
    return basis::decode_uastc_block(
        basis::part_of(level, number * basis::uastc_block_bytes, basis::uastc_block_bytes));
  });
}

}  // namespace

bool is_ktx2(ByteSpan file) {
  return as_text(file).starts_with("\xabKTX 20\xbb\r\n\x1a\n");
}

glm::ivec2 ktx2_size(ByteSpan file) {
  const std::uint32_t width = word_at(file, 20), height = word_at(file, 24);
  if (width == 0 || height == 0 || word_at(file, 28) > 1 || word_at(file, 32) > 1 || word_at(file, 36) != 1)
    fail("it is a KTX2 file, but not of one flat image");
  return {std::min(width, 1U << 30), std::min(height, 1U << 30)};
}

Image decode_ktx2(ByteSpan file) {
  const glm::ivec2 size = ktx2_size(file);
  const ByteSpan descriptor = basis::part_of(file, word_at(file, 48), word_at(file, 52));
  const std::uint32_t model = word_at(descriptor, 12) & 255, scheme = word_at(file, 44);
  if (model == uastc_model && (scheme == no_scheme || scheme == zstandard_scheme))
    return decode_uastc(size, scheme, range_at(file, 80));
  if (model != etc1s_model || scheme != basis_lz_scheme)
    fail("it is a KTX2 file, but of neither ETC1S nor UASTC, which are all that glTF allows");

  Image image =
      basis::decode_etc1s(size, std::max(word_at(file, 40), 1U), range_at(file, 64), range_at(file, 80));
  // A texture of two channels has its green where others have alpha.
  constexpr std::size_t second_sample = 44;
  if (descriptor.size() > second_sample &&
      (word_at(descriptor, second_sample) >> 24 & 15) == etc1s_green_channel) {
    for (glm::u8vec4& texel : image.texels) texel = {texel.r, texel.a, 0, 255};
  }
  return image;
}

}  // namespace probekiln
