// Eight bits for each of a probe's ratios.
#include "formats/files/careful_rounding.h"
#include "formats/files/record_light.h"
#include "tests/baker/levels.h"

namespace probekiln::test {
namespace {

record::Narrow rounded_to_nearest(const RadianceSh& sh) {
  return record::quantise<record::Narrow>(to_light(sh), true);
}

// A beam from above, in a glow that gives every normal `glow`.
RadianceSh any_beam_in(float glow) {
  RadianceSh light{{glm::vec3(glow / pi * std::sqrt(4 * pi))}};
  light.add(glm::normalize(glm::vec3(2 * any_share() - 1, 1, 2 * any_share() - 1)),
            {1, 0.5F + any_share(), 0.5F + any_share()});
  return light;
}

TEST_CASE("careful rounding spares a dark ceiling, and costs the rest little") {
  double nearest_squares = 0, careful_squares = 0;
  CHECK(holds_for(2000, [&] {
    const RadianceSh light = any_beam_in(0.06F);
    const record::Narrow nearest = rounded_to_nearest(light), careful = round_carefully(light, nearest);
    RC_ASSERT(careful.bits == nearest.bits);
    RadianceSh difference = light_in(careful);
    difference.add(light, -1);
    RC_ASSERT(difference.irradiance_norm_squared() < square(0.02 / 3) * light.irradiance_norm_squared());

    const auto error = [&](const record::Narrow& stored) {
      return square(
          glm::length(light_in(stored).irradiance({0, -1, 0}) / light.irradiance({0, -1, 0}) - 1.0F));
    };
    nearest_squares += error(nearest);
    careful_squares += error(careful);
  }));
  // Nothing makes up for the last ratio, which has about a fifth of a ceiling's squared error.
  CHECK(careful_squares < nearest_squares / 3);
}

TEST_CASE("light with no dark side is rounded to the nearest") {
  CHECK(rc::check([] {
    const RadianceSh light = any_beam_in(1 + any_share());
    const record::Narrow nearest = rounded_to_nearest(light);
    RC_ASSERT(round_carefully(light, nearest).ratios == nearest.ratios);
  }));
}

}  // namespace
}  // namespace probekiln::test
