// Laid out by the Khronos specifications, with no supercompression.
#include "formats/files/ktx.h"

#include "formats/files/writer.h"

namespace probekiln {
namespace {

void add_pair(Writer& pairs, std::string_view key, std::string_view value) {
  constexpr std::string_view zero("\0", 1);
  pairs.u32(key.size() + value.size() + 2).text(key).text(zero).text(value).text(zero).pad_to(4);
}

// Width, height, depth, layers, faces and levels.
void add_shape(Writer& file, const PackedTexture& texture) {
  file.u32(texture.width)
      .u32(texture.height)
      .u32(texture.depth)
      .u32(0)
      .u32(texture.faces)
      .u32(texture.levels.size());
}

Writer descriptor_samples(texels::Format format) {
  constexpr std::uint32_t is_float = 0x80, is_signed = 0x40, is_exponent = 0x20, alpha = 15;
  Writer samples;
  const auto add = [&samples](std::uint32_t first_bit, std::uint32_t bits, std::uint32_t channel) -> Writer& {
    return samples.u32(first_bit | (bits - 1) << 16 | channel << 24).u32(0);
  };
  if (format == texels::Format::bc6h) return add(0, 128, is_float).f32(0).f32(1);
  for (std::uint32_t c = 0; c < 3; ++c) {
    if (format == texels::Format::rgba16f) add(16 * c, 16, is_float | is_signed | c).f32(-1).f32(1);
    if (format == texels::Format::r11g11b10) add(11 * c, c < 2 ? 11 : 10, is_float | c).f32(0).f32(1);
    if (format != texels::Format::rgb9e5) continue;
    add(9 * c, 9, c).u32(0).u32(0x2100);
    add(27, 5, is_exponent | c).u32(15).u32(31);
  }
  if (format == texels::Format::rgba16f) add(48, 16, is_float | is_signed | alpha).f32(-1).f32(1);
  return samples;
}

Bytes data_format_descriptor(texels::Format format) {
  constexpr std::uint32_t rgbsda = 1, bc6h = 0x85, rec709 = 1, linear = 1;
  const texels::Layout& shape = texels::layout_of(format);
  const Bytes samples = descriptor_samples(format).take();
  const std::size_t block_bytes = 24 + samples.size();
  Writer descriptor;
  descriptor.u32(4 + block_bytes).u32(0).u32(2 | block_bytes << 16);
  descriptor.u32((format == texels::Format::bc6h ? bc6h : rgbsda) | rec709 << 8 | linear << 16);
  return descriptor.u32((shape.block_side - 1) * 0x101).u32(shape.block_bytes).u32(0).raw(samples).take();
}

}  // namespace

Bytes encode_ktx2(const PackedTexture& texture) {
  const texels::Layout& shape = texels::layout_of(texture.format);
  const Bytes descriptor = data_format_descriptor(texture.format);
  Writer pairs;
  add_pair(pairs, "KTXwriter", "probekiln");
  for (const auto& [key, value] : texture.pairs) add_pair(pairs, key, value);

  Writer file;
  file.text(layout::ktx2_magic).u32(shape.vk_format).u32(shape.type_size);
  add_shape(file, texture);
  const std::size_t descriptor_at = 80 + 24 * texture.levels.size(),
                    pairs_at = descriptor_at + descriptor.size();
  file.u32(0).u32(descriptor_at).u32(descriptor.size()).u32(pairs_at).u32(pairs.bytes().size()).u64(0).u64(0);

  // The index lists the largest level first, and the data holds it last.
  std::size_t end =
      (pairs_at + pairs.bytes().size() + shape.block_bytes - 1) / shape.block_bytes * shape.block_bytes;
  for (const Bytes& level : texture.levels) end += level.size();
  for (const Bytes& level : texture.levels) file.u64(end -= level.size()).u64(level.size()).u64(level.size());
  file.raw(descriptor).raw(pairs.bytes()).pad_to(shape.block_bytes);
  for (std::size_t level = texture.levels.size(); level > 0; --level) file.raw(texture.levels[level - 1]);
  return file.take();
}

Bytes encode_ktx1(const PackedTexture& cube, Ktx1Dialect dialect) {
  texels::Layout shape = texels::layout_of(cube.format);
  if (dialect == Ktx1Dialect::filament) {
    shape.gl_type = shape.gl_base_format = shape.gl_internal_format;
    shape.type_size = 1;
  }
  Writer pairs;
  for (const auto& [key, value] : cube.pairs) add_pair(pairs, key, value);

  Writer file;
  file.text(layout::ktx1_magic).u32(layout::ktx1_endianness).plain(shape.gl_words());
  add_shape(file, cube);
  file.u32(pairs.bytes().size()).raw(pairs.bytes());
  // For a plain cube, a level's stated size is that of one face.
  for (const Bytes& level : cube.levels) file.u32(level.size() / cube::face_count).raw(level);
  return file.take();
}

}  // namespace probekiln
