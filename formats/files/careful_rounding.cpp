// Each ratio in turn makes up for the rounding of those before it. The last have the finest steps.
#include "formats/files/careful_rounding.h"

#include "baker/model/dark_side.h"

namespace probekiln {

record::Narrow round_carefully(const RadianceSh& light, record::Narrow stored) {
  constexpr double full = record::Narrow::full_ratio;
  const record::Head head = stored.head();
  for (int c = 0; c < 3; ++c) {
    const DarkSide side(irradiance_at_normals(light, c), mean_irradiance(light, c));
    if (!side.exists || !(head.mean[c] > 0)) continue;
    Shape errors{};  // Over the first coefficient, whose own rounding scales the whole and does no harm.
    for (int i = 0; i < shape_count; ++i) {
      const double wanted = double{light.coefficients[i + 1][c]} / light.coefficients[0][c] *
                            sh::cosine_lobe[i + 1],
                   step = record::band_range(head.flags, i < int{record::band1_ratios} ? 1 : 2) / full *
                          sh::cosine_lobe[i + 1];
      const double steps =
          std::fmin(std::fmax(std::round((wanted + side.making_up_for(errors, i)) / step), -full), full);
      stored.ratios[c][i] = static_cast<std::int8_t>(steps);
      errors[i] = steps * step - wanted;
    }
  }
  return stored;
}

}  // namespace probekiln
