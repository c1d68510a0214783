// The weighted mean of the probes that light a point.
#include "narrow_irradiance.h"
#include "sun.h"

namespace probekiln::runtime {
namespace {

// The weighted mean of records. Each channel has two sets of lanes: coefficients 1 to 4, and 5 to 8.
struct LaneLight {
  Lanes mean;
  std::array<Lanes, 6> rest;
};

template <typename Record>
LaneLight mix_records(const std::uint8_t* records, const CornerWeights& blend) {
  LaneLight sum;
  for (std::size_t i = 0; i < blend.count; ++i) {
    const auto stored = element<Record>(records, blend.probes[i]);
    const record::Head head = stored.head();
    const float first = record::band_range(head.flags, 1), second = record::band_range(head.flags, 2);
    const Lanes mean = Lanes(head.mean[0], head.mean[1], head.mean[2], 0) * Lanes(blend.weights[i]),
                low(first, first, first, second), high(second);
    sum.mean += mean;
    const std::array<Lanes, 3> means = {mean.spread<0>(), mean.spread<1>(), mean.spread<2>()};
    for (std::size_t c = 0; c < 3; ++c) {
      const auto [first_four, last_four] = Lanes::widen(stored.ratios[c]);
      sum.rest[2 * c] += first_four * low * means[c];
      sum.rest[2 * c + 1] += last_four * high * means[c];
    }
  }
  const float scale = blend.coverage > 0 ? 1 / blend.total : 0;
  sum.mean = sum.mean * Lanes(scale);
  for (Lanes& lanes : sum.rest) lanes = lanes * Lanes(scale * (1 / Record::full_ratio));
  return sum;
}

LaneLight mix_records(const GridView& grid, const CornerWeights& blend) {
  return with_record_type(grid, [&](auto type) { return mix_records<decltype(type)>(grid.records, blend); });
}

pk_rgb mix_sunlight(const GridView& grid, const CornerWeights& blend) {
  return sunlight(grid.sun, blend.probes.data(), blend.weights.data(), blend.count, blend.total);
}

std::array<float, 3> mix_irradiance(const GridView& grid, const CornerWeights& blend, const pk_vec3& facing) {
  std::array<float, 4> mean{}, terms{};
#ifdef PK_SSE2
  if (grid.record_bytes == sizeof(record::Narrow) && blend.coverage > 0) {
    narrow_irradiance(grid.records, blend, facing).store(mean.data());
    return {mean[0], mean[1], mean[2]};
  }
#endif
  const LaneLight lanes = mix_records(grid, blend);
  const Lobe lobe = lobe_toward(facing);
  const Lanes low(lobe[1], lobe[2], lobe[3], lobe[4]), high(lobe[5], lobe[6], lobe[7], lobe[8]);
  lanes.mean.store(mean.data());
  std::array<float, 3> irradiance{};
  for (std::size_t c = 0; c < 3; ++c) {
    (lanes.rest[2 * c] * low + lanes.rest[2 * c + 1] * high).store(terms.data());
    irradiance[c] = mean[c] * lobe[0] + (terms[0] + terms[1]) + (terms[2] + terms[3]);
  }
  return irradiance;
}

}  // namespace

float sample_sh9(const GridView& grid, pk_vec3 position, pk_vec3 normal, pk_sh9& light) {
  const CornerWeights blend(grid, position, normal);
  const LaneLight lanes = mix_records(grid, blend);
  record::Light plain;
  std::array<float, 4> mean{};
  lanes.mean.store(mean.data());
  plain.mean = {mean[0], mean[1], mean[2]};
  for (std::size_t i = 0; i < 6; ++i) lanes.rest[i].store(&plain.rest[i / 2][i % 2 * 4]);
  light = to_sh9(plain);
  if (grid.sun.shares && blend.coverage > 0) add_sun(grid.sun, mix_sunlight(grid, blend), light);
  return blend.coverage;
}

float sample_shadowmask(const GridView& grid, pk_vec3 position, pk_vec3 normal, float* channels) {
  const CornerWeights blend(grid, position, normal);
  std::array<float, 4> means;
  means.fill(record::SunShare::exposure_unit);
  if (grid.shadowmask && blend.coverage > 0)
    means = mean_bytes(grid.shadowmask, blend.probes.data(), blend.weights.data(), blend.count, blend.total);
  std::transform(means.begin(), means.end(), channels, exposure_of);
  return blend.coverage;
}

float sample_irradiance(const GridView& grid, const pk_vec3& position, const pk_vec3& normal,
                        const pk_vec3& facing, std::array<float, 3>& irradiance) {
  const CornerWeights blend(grid, position, normal);
  irradiance = mix_irradiance(grid, blend, facing);
  if (const float cosine = dot(grid.sun.toward, facing); cosine > 0 && blend.coverage > 0) {
    const pk_rgb sun = mix_sunlight(grid, blend);
    irradiance = {irradiance[0] + sun.r * cosine, irradiance[1] + sun.g * cosine,
                  irradiance[2] + sun.b * cosine};
  }
  return blend.coverage;
}

}  // namespace probekiln::runtime
