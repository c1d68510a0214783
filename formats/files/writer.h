// Builds little-endian files.
#pragma once

#include "baker/model/results.h"
#include "runtime/conventions/file_layout.h"
#include "scenes/input/files.h"

namespace probekiln {

std::uint64_t checksum(ByteSpan bytes);

class Writer {
 public:
  Writer& raw(ByteSpan bytes);
  Writer& text(std::string_view characters) { return raw(as_bytes(characters)); }
  Writer& u32(std::uint64_t value) { return plain(static_cast<std::uint32_t>(value)); }
  Writer& u64(std::uint64_t value) { return plain(value); }
  Writer& f32(double value) { return plain(static_cast<float>(value)); }
  Writer& vec3(glm::dvec3 v) { return f32(v.x).f32(v.y).f32(v.z); }
  Writer& pad_to(std::size_t multiple);

  // As docs/files.md lays them out.
  Writer& name(const std::string& value);
  Writer& label(std::string value);  // Cut between characters, if it is too long.
  Writer& sh(const RadianceSh& value) { return plain(value.coefficients); }
  Writer& volume(const Volume& value);

  // The bytes of a value that has no padding.
  template <typename T>
  Writer& plain(const T& value) {
    return raw({reinterpret_cast<const std::uint8_t*>(&value), sizeof value});
  }

  [[nodiscard]] const Bytes& bytes() const { return bytes_; }
  Bytes take() { return std::move(bytes_); }

 private:
  Bytes bytes_;
};

// The container of probes.index and .sh9 files.
class SectionWriter {
 public:
  void add(std::uint32_t tag, const Writer& payload);
  [[nodiscard]] Bytes finish(std::string_view magic) const;

 private:
  Writer body_;
  std::uint32_t count_ = 0;
};

}  // namespace probekiln
