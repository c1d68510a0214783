// Four floats at once. Compilers do not vectorise the widening of bytes well, so x86 has it spelled out.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <functional>
#include <utility>

#if (defined(__SSE2__) || defined(_M_X64)) && !defined(PK_NO_INTRINSICS)
#define PK_SSE2
#include <emmintrin.h>
#endif

namespace probekiln::runtime {

#ifdef PK_SSE2
class Lanes {
 public:
  Lanes() : v_(_mm_setzero_ps()) {}
  explicit Lanes(float all) : v_(_mm_set1_ps(all)) {}
  Lanes(float a, float b, float c, float d) : v_(_mm_setr_ps(a, b, c, d)) {}

  static std::pair<Lanes, Lanes> widen(const std::array<std::int8_t, 8>& values) {
    const __m128i bytes = _mm_loadl_epi64(reinterpret_cast<const __m128i*>(values.data()));
    return widen<24>(_mm_unpacklo_epi8(bytes, bytes));
  }
  static std::pair<Lanes, Lanes> widen(const std::array<std::int16_t, 8>& values) {
    return widen<16>(_mm_loadu_si128(reinterpret_cast<const __m128i*>(values.data())));
  }

  template <int Lane>
  [[nodiscard]] Lanes spread() const {
    return Lanes(_mm_shuffle_ps(v_, v_, Lane * 0x55));
  }
  Lanes operator*(Lanes other) const { return Lanes(_mm_mul_ps(v_, other.v_)); }
  Lanes operator+(Lanes other) const { return Lanes(_mm_add_ps(v_, other.v_)); }
  Lanes operator-(Lanes other) const { return Lanes(_mm_sub_ps(v_, other.v_)); }
  Lanes operator/(Lanes other) const { return Lanes(_mm_div_ps(v_, other.v_)); }
  void operator+=(Lanes other) { *this = *this + other; }
  bool operator==(Lanes other) const { return _mm_movemask_ps(_mm_cmpeq_ps(v_, other.v_)) == 15; }
  void store(float* four) const { _mm_storeu_ps(four, v_); }

  // These give the other's lane where this one's is NaN.
  [[nodiscard]] Lanes at_least(Lanes low) const { return Lanes(_mm_max_ps(v_, low.v_)); }
  [[nodiscard]] Lanes at_most(Lanes high) const { return Lanes(_mm_min_ps(v_, high.v_)); }

  // For these, each lane must fit an int.
  [[nodiscard]] Lanes truncated() const { return Lanes(_mm_cvtepi32_ps(_mm_cvttps_epi32(v_))); }
  void store(std::int32_t* four) const {
    _mm_storeu_si128(reinterpret_cast<__m128i*>(four), _mm_cvttps_epi32(v_));
  }

  explicit Lanes(__m128 v) : v_(v) {}
  explicit Lanes(__m128i whole) : v_(_mm_cvtepi32_ps(whole)) {}
  [[nodiscard]] __m128 raw() const { return v_; }

 private:
  template <int Shift>
  static std::pair<Lanes, Lanes> widen(__m128i shorts) {
    return {Lanes(_mm_srai_epi32(_mm_unpacklo_epi16(shorts, shorts), Shift)),
            Lanes(_mm_srai_epi32(_mm_unpackhi_epi16(shorts, shorts), Shift))};
  }

  __m128 v_;
};
#else
class Lanes {
 public:
  Lanes() = default;
  explicit Lanes(float all) : v_{all, all, all, all} {}
  Lanes(float a, float b, float c, float d) : v_{a, b, c, d} {}

  template <typename T>
  static std::pair<Lanes, Lanes> widen(const std::array<T, 8>& v) {
    return {Lanes(v[0], v[1], v[2], v[3]), Lanes(v[4], v[5], v[6], v[7])};
  }

  template <int Lane>
  [[nodiscard]] Lanes spread() const {
    return Lanes(v_[Lane]);
  }
  Lanes operator*(Lanes other) const { return with(other, std::multiplies()); }
  Lanes operator+(Lanes other) const { return with(other, std::plus()); }
  Lanes operator-(Lanes other) const { return with(other, std::minus()); }
  Lanes operator/(Lanes other) const { return with(other, std::divides()); }
  void operator+=(Lanes other) { *this = *this + other; }
  bool operator==(Lanes other) const { return v_ == other.v_; }
  void store(float* four) const { std::memcpy(four, v_.data(), sizeof v_); }

  [[nodiscard]] Lanes at_least(Lanes low) const {
    return with(low, [](float a, float b) { return a > b ? a : b; });
  }
  [[nodiscard]] Lanes at_most(Lanes high) const {
    return with(high, [](float a, float b) { return a < b ? a : b; });
  }

  [[nodiscard]] Lanes truncated() const {
    return with({}, [](float a, float) { return static_cast<float>(static_cast<std::int32_t>(a)); });
  }
  void store(std::int32_t* four) const {
    for (std::size_t i = 0; i < 4; ++i) four[i] = static_cast<std::int32_t>(v_[i]);
  }

 private:
  template <typename Join>
  [[nodiscard]] Lanes with(Lanes o, Join join) const {
    return {join(v_[0], o.v_[0]), join(v_[1], o.v_[1]), join(v_[2], o.v_[2]), join(v_[3], o.v_[3])};
  }

  std::array<float, 4> v_{};
};
#endif

}  // namespace probekiln::runtime
