// A sun is sharp wherever a normal is known, and blurred into SH9 where not.
#include "sun.h"

#include "../conventions/file_layout.h"

namespace probekiln::runtime {

PK_COLD Sun read_sun(Reader& section) {
  const pk_vec3 toward = section.vec3(), irradiance = section.vec3();
  section.expect(std::abs(length(toward) - 1) < 0.01F &&
                 std::min({irradiance.x, irradiance.y, irradiance.z}) >= 0);
  return {toward, {irradiance.x, irradiance.y, irradiance.z}};
}

PK_NOT_INLINE Lobe blurred_beam(pk_vec3 toward, float blur) {
  return sh::blurred_beam(toward.x, toward.y, toward.z, blur);
}

PK_NOT_INLINE std::array<float, 4> mean_bytes(const std::uint8_t* shares, const std::uint32_t* probes,
                                              const float* weights, std::size_t count, float total) {
  std::array<float, 4> sums{};
  for (std::size_t i = 0; i < count; ++i) {
    const auto bytes = element<std::array<std::uint8_t, 4>>(shares, probes[i]);
    for (std::size_t c = 0; c < 4; ++c)
      sums[c] += weights[i] * (static_cast<float>(bytes[c]) - record::SunShare::no_exposure);
  }
  for (float& sum : sums) sum /= total;
  return sums;
}

PK_NOT_INLINE pk_rgb sunlight(const GridSun& sun, const std::uint32_t* probes, const float* weights,
                              std::size_t count, float total) {
  const std::array<float, 4> means = mean_bytes(sun.shares, probes, weights, count, total);
  const float zero = record::SunShare::no_exposure,
              scale = exposure_of(means[3]) / record::SunShare::full_tint;
  return {sun.irradiance.r * ((means[0] + zero) * scale), sun.irradiance.g * ((means[1] + zero) * scale),
          sun.irradiance.b * ((means[2] + zero) * scale)};
}

PK_NOT_INLINE void add_sun(const GridSun& sun, pk_rgb irradiance, pk_sh9& light) {
  const Lobe shape = blurred_beam(sun.toward);
  for (std::size_t i = 0; i < sh::count; ++i) add_weighted(light.coefficients[i], irradiance, shape[i]);
}

PK_NOT_INLINE pk_rgb sky_irradiance(const pk_sh9& light, const Sun& sun, pk_vec3 normal) {
  const Lobe lobe = lobe_toward(normal), blurred = blurred_beam(sun.toward);
  float change = std::max(dot(sun.toward, normal), 0.0F);
  for (std::size_t i = 0; i < sh::count; ++i) change -= lobe[i] * blurred[i];
  pk_rgb sum = evaluate(light, lobe);
  add_weighted(sum, sun.irradiance, change);
  return sum;
}

}  // namespace probekiln::runtime
