// The arithmetic is that of visibility::passes, which is also the plain path.
#include "shadowing.h"

namespace probekiln::runtime {

#ifdef PK_SSE2
namespace {

// Edges are tried in 16 bits, in which a cell is this long. That serves points within a few cells.
constexpr float fixed_cell = 4096, fixed_reach = 6;

template <int First, int Count>
Lanes signed_fields(__m128i words) {
  return Lanes(_mm_srai_epi32(_mm_slli_epi32(words, 32 - First - Count), 32 - Count));
}

// Two numbers in each lane, as _mm_madd_epi16 takes them.
__m128i fixed_pairs(Lanes low, Lanes high) {
  const auto fixed = [](Lanes v) { return _mm_cvtps_epi32((v * Lanes(fixed_cell)).raw()); };
  return _mm_or_si128(_mm_and_si128(fixed(low), _mm_set1_epi32(0xffff)), _mm_slli_epi32(fixed(high), 16));
}

// `edges` are the last four words of each occluder, of which the last `counts` are edges.
Lanes furthest_outside(const __m128 (&edges)[4], __m128i counts, Lanes x, Lanes y, Lanes z) {
  const __m128i even = fixed_pairs(x, z),
                odd = fixed_pairs(y, Lanes(-visibility::edge_normal_unit / visibility::edge_distance_unit));
  Lanes outside;
  for (int k = 0; k < visibility::most_edges; ++k) {
    const __m128i bytes = _mm_castps_si128(edges[3 - k]);
    const Lanes along(_mm_add_epi32(_mm_madd_epi16(_mm_srai_epi16(_mm_slli_epi16(bytes, 8), 8), even),
                                    _mm_madd_epi16(_mm_srai_epi16(bytes, 8), odd)));
    const __m128 is_absent = _mm_castsi128_ps(_mm_cmplt_epi32(counts, _mm_set1_epi32(k + 1)));
    outside = k == 0 ? Lanes(_mm_andnot_ps(is_absent, along.raw()))
                     : Lanes(_mm_or_ps(is_absent, along.raw())).at_least(outside);  // All ones is a NaN.
  }
  return outside * Lanes(1 / (fixed_cell * visibility::edge_normal_unit));
}

}  // namespace

inline Lanes Shadowing::four_pass(std::size_t start) const {
  __m128i planes[4];
  __m128 edges[4];
  for (std::size_t i = 0; i < 4; ++i) {
    const std::uint8_t* first = words_ + std::size_t{firsts_[start + i]} * 4;
    planes[i] = _mm_loadl_epi64(reinterpret_cast<const __m128i*>(first));
    // This may begin before the occluder, where there is always more of the file.
    edges[i] = _mm_loadu_ps(reinterpret_cast<const float*>(
        first - 8 + 4 * visibility::edge_count(element<std::uint32_t>(first, 1))));
  }
  _MM_TRANSPOSE4_PS(edges[0], edges[1], edges[2], edges[3]);
  const __m128i low = _mm_unpacklo_epi32(planes[0], planes[1]),
                high = _mm_unpacklo_epi32(planes[2], planes[3]), a = _mm_unpacklo_epi64(low, high),
                b = _mm_unpackhi_epi64(low, high);

  // A corner's bit, read as a signed field, is the step back from it.
  const auto tag = [&](std::size_t i) { return static_cast<int>(tags_[start + i]); };
  const __m128i corners = _mm_setr_epi32(tag(0), tag(1), tag(2), tag(3));
  const Lanes x = offset_.spread<0>() + signed_fields<0, 1>(corners),
              y = offset_.spread<1>() + signed_fields<1, 1>(corners),
              z = offset_.spread<2>() + signed_fields<2, 1>(corners);

  const __m128i counts = _mm_and_si128(_mm_srli_epi32(b, 26), _mm_set1_epi32(7)),
                last = _mm_castps_si128(edges[3]),
                has_folds = _mm_andnot_si128(_mm_cmpeq_epi32(counts, _mm_setzero_si128()),
                                             _mm_cmpeq_epi32(_mm_slli_epi32(last, 8), _mm_setzero_si128()));
  const auto along_normal = [&](Lanes px, Lanes py, Lanes pz) {
    return (signed_fields<0, 12>(a) * px + signed_fields<12, 12>(a) * py + signed_fields<0, 12>(b) * pz) *
           Lanes(1 / visibility::normal_unit);
  };
  const Lanes crossing = along_normal(bias_.spread<0>(), bias_.spread<1>(), bias_.spread<2>()),
              folds = Lanes(1.0F) - signed_fields<24, 8>(last) * Lanes(1 / visibility::fold_unit),
              push = folds *
                     (crossing * Lanes(visibility::fold_gain)).at_least(Lanes(-1.0F)).at_most(Lanes(1.0F)),
              depth =
                  (along_normal(x, y, z) - signed_fields<12, 14>(b) * Lanes(1 / visibility::distance_unit) +
                   Lanes(_mm_and_ps(_mm_castsi128_ps(has_folds), push.raw())) -
                   Lanes(_mm_srli_epi32(b, 30)) * Lanes(visibility::pull_back) * crossing)
                      .at_least({}),
              ramp = Lanes(_mm_srli_epi32(a, 24)) * Lanes(1 / visibility::ramp_unit),
              outside = furthest_outside(edges, counts, x, y, z);
  const __m128 hole_sign = _mm_castsi128_ps(_mm_slli_epi32(_mm_srli_epi32(b, 29), 31));
  const Lanes open = Lanes(_mm_xor_ps(outside.raw(), hole_sign)).at_least({});
  return Lanes(1.0F) - depth / (depth.at_least(ramp) + open).at_least(Lanes(1e-30F));
}
#endif

void Shadowing::apply_listed(Weights& weights) {
  std::size_t listed = std::exchange(listed_, 0);
  for (std::size_t i = 0; i < listed; ++i) {
    const std::uint32_t first = firsts_[i], tag = tags_[i] - one_more;
    firsts_[listed] = first + 2 + visibility::edge_count(element<std::uint32_t>(words_, first + 1));
    tags_[listed] = tag;
    listed += tag >= one_more ? 1 : 0;
  }
  std::array<float, 4> four;
#ifdef PK_SSE2
  if (offset_.at_least(Lanes(-fixed_reach)).at_most(Lanes(fixed_reach)) == offset_) {
    weights[spare_slot] = 0;
    std::fill_n(&firsts_[listed], 3, firsts_[0]);
    std::fill_n(&tags_[listed], 3, spare_slot);
    for (std::size_t start = 0; start < listed; start += 4) {
      four_pass(start).store(four.data());
      for (std::size_t i = 0; i < 4; ++i) weights[tags_[start + i] % one_more] *= four[i];
    }
    return;
  }
#endif
  std::array<float, 4> bias;
  offset_.store(four.data());
  bias_.store(bias.data());
  for (std::size_t i = 0; i < listed; ++i) {
    const auto from_corner = [&](std::size_t axis) {
      return four[axis] - static_cast<float>(tags_[i] >> axis & 1);
    };
    visibility::Cursor words(words_);
    words.skip(firsts_[i]);
    weights[tags_[i] % one_more] *= visibility::passes(
        words, {from_corner(0), from_corner(1), from_corner(2), bias[0], bias[1], bias[2]});
  }
}

}  // namespace probekiln::runtime
