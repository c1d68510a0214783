// Records and sections.
#include "formats/files/writer.h"

#include <xxhash.h>

namespace probekiln {

std::uint64_t checksum(ByteSpan bytes) {
  return XXH64(bytes.data(), bytes.size(), 0);
}

Writer& Writer::raw(ByteSpan bytes) {
  bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
  return *this;
}

Writer& Writer::pad_to(std::size_t multiple) {
  bytes_.resize((bytes_.size() + multiple - 1) / multiple * multiple);
  return *this;
}

Writer& Writer::name(const std::string& value) {
  return u32(value.size() + 1).text({value.c_str(), value.size() + 1});
}

Writer& Writer::label(std::string value) {
  std::size_t length = std::min(value.size(), layout::max_name_bytes - 1);
  while (length > 0 && length < value.size() && (value[length] & 0xc0) == 0x80) --length;
  value.resize(length);
  value.resize(length / 4 * 4 + 4);
  return u32(value.size()).text(value);
}

Writer& Writer::volume(const Volume& value) {
  const glm::dquat q = value.box.rotation;
  u32(value.is_sphere ? 1 : 0)
      .plain(std::int32_t{value.priority})
      .vec3(value.box.center)
      .vec3(value.box.half_size);
  f32(q.x).f32(q.y).f32(q.z).f32(q.w);
  for (const double margin : value.margin) f32(margin);
  return *this;
}

void SectionWriter::add(std::uint32_t tag, const Writer& payload) {
  body_.u32(tag).u32(layout::section_required).u64(payload.bytes().size());
  body_.raw(payload.bytes()).pad_to(layout::section_alignment);
  ++count_;
}

Bytes SectionWriter::finish(std::string_view magic) const {
  return Writer()
      .text(magic)
      .u32(layout::format_version)
      .u32(count_)
      .u64(checksum(body_.bytes()))
      .raw(body_.bytes())
      .take();
}

}  // namespace probekiln
