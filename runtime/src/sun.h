// The sun that a grid or a sky keeps beside its SH9.
#pragma once

#include "harmonics.h"
#include "sections.h"

namespace probekiln::runtime {

struct Sun {
  pk_vec3 toward{};
  pk_rgb irradiance{};
};

Sun read_sun(Reader& section);

// In the records' axes. It is not in their SH9.
struct GridSun : Sun {
  const std::uint8_t* shares = nullptr;  // Null if there is none.
  const char* group = nullptr;
};

Lobe blurred_beam(pk_vec3 toward, float blur = sh::beam_blur);

// The weighted mean of each of the four bytes of some probes, less that of no exposure.
std::array<float, 4> mean_bytes(const std::uint8_t* shares, const std::uint32_t* probes, const float* weights,
                                std::size_t count, float total);

inline float exposure_of(float mean) {
  return clamp_number(mean / record::SunShare::exposure_unit, 0, 1);
}

// The irradiance on a surface that faces the sun, from the weighted mean of some probes' shares.
pk_rgb sunlight(const GridSun& sun, const std::uint32_t* probes, const float* weights, std::size_t count,
                float total);

// For callers that take all the light as SH9.
void add_sun(const GridSun& sun, pk_rgb irradiance, pk_sh9& light);

// A sky's SH9 has its sun blurred, and this takes that out again for the sharp one.
pk_rgb sky_irradiance(const pk_sh9& light, const Sun& sun, pk_vec3 normal);

}  // namespace probekiln::runtime
