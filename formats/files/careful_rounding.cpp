// Each ratio in turn makes up for the rounding of those before it. The last have the finest steps.
#include "formats/files/careful_rounding.h"

#include "baker/model/dark_side.h"

namespace probekiln {
namespace {

// Of a channel's irradiance over all normals. Past this, sparing the dark side costs the rest too much.
constexpr double most_error = 0.006;

}  // namespace

record::Narrow round_carefully(const RadianceSh& light, record::Narrow stored) {
  constexpr double full = record::Narrow::full_ratio;
  const record::Head head = stored.head();
  for (int c = 0; c < 3; ++c) {
    const DarkSide side(irradiance_at_normals(light, c), mean_irradiance(light, c));
    if (!side.exists || !(head.mean[c] > 0)) continue;
    Shape errors{};  // Over the first coefficient, whose own rounding scales the whole and does no harm.
    auto ratios = stored.ratios[c];
    double error_squares = 0, light_squares = sh::cosine_lobe[0] * sh::cosine_lobe[0];
    for (int i = 0; i < shape_count; ++i) {
      const double wanted = double{light.coefficients[i + 1][c]} / light.coefficients[0][c] *
                            sh::cosine_lobe[i + 1],
                   step = record::band_range(head.flags, i < int{record::band1_ratios} ? 1 : 2) / full *
                          sh::cosine_lobe[i + 1];
      const double steps =
          std::fmin(std::fmax(std::round((wanted + side.making_up_for(errors, i)) / step), -full), full);
      ratios[i] = static_cast<std::int8_t>(steps);
      errors[i] = steps * step - wanted;
      error_squares += errors[i] * errors[i];
      light_squares += wanted * wanted;
    }
    if (error_squares < most_error * most_error * light_squares) stored.ratios[c] = ratios;
  }
  return stored;
}

}  // namespace probekiln
