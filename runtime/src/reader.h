// Reads values from untrusted bytes.
#pragma once

#include <cmath>
#include <cstring>
#include <string_view>

#include "../conventions/file_layout.h"
#include "memory.h"

namespace probekiln::runtime {

// A read past the end, or a failed expect(), marks the reader as failed, and later reads give zeros. So a
// parser reads a whole record and then asks ok() once.
class Reader {
 public:
  Reader() = default;
  Reader(const void* data, std::size_t size) : at_(static_cast<const std::uint8_t*>(data)), left_(size) {}
  explicit Reader(const Buffer& buffer) : Reader(buffer.begin(), buffer.size()) {}

  [[nodiscard]] bool ok() const { return ok_; }
  [[nodiscard]] pk_result result() const { return ok_ ? PK_OK : PK_ERROR_DAMAGED; }
  [[nodiscard]] std::size_t left() const { return left_; }
  [[nodiscard]] const std::uint8_t* data() const { return at_; }

  bool expect(bool condition) {
    if (!condition) {
      ok_ = false;
      left_ = 0;
    }
    return ok_;
  }

  // Splits off the next `size` bytes.
  Reader take(std::uint64_t size) {
    Reader part(at_, static_cast<std::size_t>(size));
    if (!part.expect(expect(size <= left_))) return part;
    at_ += size;
    left_ -= static_cast<std::size_t>(size);
    return part;
  }

  std::string_view text(std::uint64_t size) {
    const Reader part = take(size);
    return {reinterpret_cast<const char*>(part.at_), part.left_};
  }

  template <typename T>
  T read() {
    T value{};
    const Reader part = take(sizeof value);
    if (part.ok_) std::memcpy(&value, part.at_, sizeof value);
    return value;
  }

  std::uint32_t u32() { return read<std::uint32_t>(); }
  std::uint64_t u64() { return read<std::uint64_t>(); }

  PK_NOT_INLINE float number() {
    const auto value = read<float>();
    return expect(std::abs(value) <= layout::max_magnitude) ? value : 0;
  }

  pk_vec3 vec3() { return {number(), number(), number()}; }

  pk_sh9 sh9() {
    pk_sh9 sh{};
    for (pk_rgb& c : sh.coefficients) c = {number(), number(), number()};
    return sh;
  }

  // A name that cannot leave its folder. The result points into the bytes, where it ends with a zero.
  PK_NOT_INLINE const char* name() {
    const std::string_view stored = text(u32());
    const bool plain = stored.size() >= 2 && stored.size() <= layout::max_name_bytes + 1 &&
                       stored.front() != '.' && stored.find('\0') == stored.size() - 1 &&
                       stored.find_first_of("/\\:") == std::string_view::npos;
    return expect(plain) ? stored.data() : "";
  }

  // Any text. It too ends with a zero.
  PK_NOT_INLINE const char* label() {
    const std::string_view stored = text(u32());
    return expect(!stored.empty() && stored.size() % 4 == 0 && stored.back() == 0) ? stored.data() : "";
  }

 private:
  const std::uint8_t* at_ = nullptr;
  std::size_t left_ = 0;
  bool ok_ = true;
};

}  // namespace probekiln::runtime
