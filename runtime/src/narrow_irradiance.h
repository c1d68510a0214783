// The most common look-up, in 16-bit lanes: a probe's irradiance is three short dot products.
#pragma once

#include "harmonics.h"
#include "lanes.h"

#ifdef PK_SSE2
namespace probekiln::runtime {

inline std::array<float, 3> narrow_irradiance(const std::uint8_t* records, const std::uint32_t* probes,
                                              const float* weights, std::size_t count, float scale,
                                              const Lobe& lobe) {
  // No lobe is over 1.03, and no range over 16 steps, so their product fits. Ratios go in the high bytes.
  constexpr float lobe_unit = 1984,
                  to_irradiance = record::range_step / record::Narrow::full_ratio / 256 / lobe_unit;
  const __m128 unit = _mm_set1_ps(lobe_unit);
  const __m128i lobes =
      _mm_packs_epi32(_mm_cvtps_epi32(_mm_mul_ps(_mm_setr_ps(lobe[1], lobe[2], lobe[3], lobe[4]), unit)),
                      _mm_cvtps_epi32(_mm_mul_ps(_mm_setr_ps(lobe[5], lobe[6], lobe[7], lobe[8]), unit)));
  const __m128i zero = _mm_setzero_si128(), to_top = _mm_setr_epi16(16, 16, 16, 1, 1, 1, 1, 1);
  __m128 sum = _mm_setzero_ps();
  for (std::size_t i = 0; i < count; ++i) {
    const auto* stored = reinterpret_cast<const __m128i*>(records + probes[i] * sizeof(record::Narrow));
    const __m128i first = _mm_loadu_si128(stored), second = _mm_loadu_si128(stored + 1);

    // Each lane's band has its four bits of range moved to the top, and then down.
    const __m128i flags = _mm_shuffle_epi32(_mm_shufflelo_epi16(_mm_slli_epi16(first, 2), 0xff), 0);
    const __m128i ranges =
        _mm_add_epi16(_mm_srli_epi16(_mm_mullo_epi16(flags, to_top), 12), _mm_set1_epi16(1));
    const __m128i factors = _mm_mullo_epi16(lobes, ranges);
    const __m128 red = _mm_cvtepi32_ps(_mm_madd_epi16(_mm_unpackhi_epi8(zero, first), factors)),
                 green = _mm_cvtepi32_ps(_mm_madd_epi16(_mm_unpacklo_epi8(zero, second), factors)),
                 blue = _mm_cvtepi32_ps(_mm_madd_epi16(_mm_unpackhi_epi8(zero, second), factors));
    const __m128 pairs = _mm_add_ps(_mm_unpacklo_ps(red, green), _mm_unpackhi_ps(red, green)),
                 blues = _mm_add_ps(blue, _mm_movehl_ps(blue, blue));
    const __m128 dots =
        _mm_add_ps(_mm_movelh_ps(pairs, blues), _mm_shuffle_ps(pairs, blues, _MM_SHUFFLE(1, 1, 3, 2)));

    const __m128i channels = _mm_unpacklo_epi64(
        _mm_unpacklo_epi32(_mm_slli_epi64(first, 13), _mm_srli_epi64(first, 5)), _mm_srli_epi64(first, 23));
    const __m128 mean =
        _mm_castsi128_ps(_mm_and_si128(channels, _mm_setr_epi32(0x7fffe000, 0x7fffe000, 0x7fffe000, 0)));
    sum = _mm_add_ps(
        sum, _mm_mul_ps(_mm_mul_ps(mean, _mm_set1_ps(weights[i])),
                        _mm_add_ps(_mm_mul_ps(dots, _mm_set1_ps(to_irradiance)), _mm_set1_ps(lobe[0]))));
  }
  std::array<float, 4> lanes{};
  _mm_storeu_ps(lanes.data(), _mm_mul_ps(sum, _mm_set1_ps(scale)));
  return {lanes[0], lanes[1], lanes[2]};
}

}  // namespace probekiln::runtime
#endif
