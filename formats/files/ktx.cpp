// Uncompressed RGBA16F cubes, laid out by the Khronos specifications.
#include "formats/files/ktx.h"

#include "formats/files/writer.h"

namespace probekiln {
namespace {

ByteSpan bytes_of(const HalfImage& level) {
  return {reinterpret_cast<const std::uint8_t*>(level.texels.data()),
          level.texels.size() * layout::rgba16f_bytes};
}

// Keys must be added in the order of their code points.
void add_pair(Writer& pairs, std::string_view key, std::string_view value) {
  constexpr std::string_view zero("\0", 1);
  pairs.u32(key.size() + value.size() + 2).text(key).text(zero).text(value).text(zero).pad_to(4);
}

// Width, height, depth, layers, faces and levels.
void add_shape(Writer& file, const StoredCube& cube) {
  const int size = cube.levels[0].width;
  file.u32(size).u32(size).u32(0).u32(0).u32(cube::face_count).u32(cube.levels.size());
}

Writer data_format_descriptor() {
  constexpr std::uint32_t block_bytes = 24 + 4 * 16, rgbsda = 1, rec709 = 1, linear = 1, signed_float = 0xc0;
  Writer descriptor;
  descriptor.u32(4 + block_bytes).u32(0).u32(2 | block_bytes << 16).u32(rgbsda | rec709 << 8 | linear << 16);
  descriptor.u32(0).u32(layout::rgba16f_bytes).u32(0);
  std::uint32_t bit_offset = 0;
  for (const std::uint32_t channel : {0, 1, 2, 15}) {
    descriptor.u32(bit_offset | 15 << 16 | (signed_float | channel) << 24).u32(0).f32(-1).f32(1);
    bit_offset += 16;
  }
  return descriptor;
}

}  // namespace

Bytes encode_ktx2(const StoredCube& cube) {
  const Bytes descriptor = data_format_descriptor().take();
  Writer pairs;
  add_pair(pairs, "KTXwriter", "probekiln");
  add_pair(pairs, layout::cube_key, cube.settings);

  Writer file;
  file.text(layout::ktx2_magic).u32(layout::vk_format_rgba16f).u32(2);
  add_shape(file, cube);
  const std::size_t descriptor_at = 80 + 24 * cube.levels.size(),
                    pairs_at = descriptor_at + descriptor.size();
  file.u32(0).u32(descriptor_at).u32(descriptor.size()).u32(pairs_at).u32(pairs.bytes().size()).u64(0).u64(0);

  // The index lists the largest level first, and the data holds it last.
  std::size_t end = (pairs_at + pairs.bytes().size() + 7) / 8 * 8;
  for (const HalfImage& level : cube.levels) end += bytes_of(level).size();
  for (const HalfImage& level : cube.levels) {
    const std::size_t size = bytes_of(level).size();
    file.u64(end -= size).u64(size).u64(size);
  }
  file.raw(descriptor).raw(pairs.bytes()).pad_to(8);
  for (std::size_t level = cube.levels.size(); level > 0; --level) file.raw(bytes_of(cube.levels[level - 1]));
  return file.take();
}

Bytes encode_ktx1(const StoredCube& cube) {
  Writer pairs;
  add_pair(pairs, layout::cube_key, cube.settings);

  Writer file;
  file.text(layout::ktx1_magic).u32(layout::ktx1_endianness);
  file.u32(layout::gl_half_float).u32(2).u32(layout::gl_rgba).u32(layout::gl_rgba16f).u32(layout::gl_rgba);
  add_shape(file, cube);
  file.u32(pairs.bytes().size()).raw(pairs.bytes());
  // For a plain cube, a level's stated size is that of one face.
  for (const HalfImage& level : cube.levels)
    file.u32(bytes_of(level).size() / cube::face_count).raw(bytes_of(level));
  return file.take();
}

}  // namespace probekiln
