// A probe's dark side, against the closed form for beams in an even glow.
#include "baker/grid/fit/fit_light.h"
#include "baker/scene/solids.h"
#include "tests/baker/levels.h"

namespace probekiln::test {
namespace {

// `irradiance` is the same for every normal.
ProbeLight even_glow(float irradiance) {
  ProbeLight light{{{glm::vec3(irradiance / pi * std::sqrt(4 * pi))}}};
  for (auto& channel : light.both_sides) channel.fill(2 * irradiance);
  return light;
}

RadianceSh fit_alone(const ProbeLight& light) {
  const std::array<const ProbeLight*, 1> traced = {&light};
  return fit_light(traced, {}, Blends({}, {.sites = {{}}}, {}))[0];
}

glm::vec3 any_heading() {
  return sample_sphere({any_share(), any_share()});
}

TEST_CASE("the check axes integrate over the sphere") {
  // The means of 1, x^2, x^4, x^2 y^2 z^2 and z^10.
  std::array<double, 5> means{};
  for (const auto& [axis, share] : check_axes) {
    const std::array<double, 5> values = {1, square(axis.x), std::pow(axis.x, 4),
                                          square(axis.x * axis.y * axis.z), std::pow(axis.z, 10)};
    for (std::size_t i = 0; i < means.size(); ++i) means[i] += 2 * share * values[i];
  }
  const std::array expected = {1.0, 1.0 / 3, 1.0 / 5, 1.0 / 105, 1.0 / 11};
  for (std::size_t i = 0; i < means.size(); ++i) CHECK(means[i] == within(expected[i], 1e-5));
}

// The RMS of the log of what `fit` gives a normal over the truth, for a lamp of 1 in each of 500 directions.
template <typename Fit>
float log_error(glm::vec3 normal, float glow, Fit fit) {
  float squares = 0;
  for (std::uint32_t i = 0; i < 500; ++i) {
    const glm::vec3 to_lamp = fibonacci_direction(i, 500);
    ProbeLight light = even_glow(glow);
    light.add(to_lamp, glm::vec3(1));
    const float truth = glow + std::max(glm::dot(normal, to_lamp), 0.0F);
    squares += square(std::log(fit(light).irradiance(normal).g / truth));
  }
  return std::sqrt(squares / 500);
}

TEST_CASE("beside a lamp, a fitted probe is nearer the truth than the plain projection") {
  const auto plain = [](const ProbeLight& light) { return light.sh; };
  CHECK(holds_for(10, [&] {
    const glm::vec3 normal = any_heading();
    const float glow = 0.05F + 0.1F * any_share();
    RC_ASSERT(log_error(normal, glow, fit_alone) < log_error(normal, glow, plain));
  }));
}

TEST_CASE("a fit takes no normal under half of its light, beside a lamp ten times the glow") {
  CHECK(rc::check([] {
    const glm::vec3 to_sun = any_heading();
    ProbeLight light = even_glow(0.1F);
    light.add(to_sun, glm::vec3(1));
    const RadianceSh fitted = fit_alone(light);
    for (std::uint32_t i = 0; i < 300; ++i) {
      const glm::vec3 normal = fibonacci_direction(i, 300);
      RC_ASSERT(fitted.irradiance(normal).g > (0.1F + std::max(glm::dot(normal, to_sun), 0.0F)) / 2);
    }
  }));
}

TEST_CASE("a fit keeps light that SH9 can hold, at any scale") {
  CHECK(rc::check([] {
    const float scale = std::pow(10.0F, 24 * any_share() - 12);
    const glm::vec3 slope = any_heading() * any_share() * 0.9F;
    ProbeLight light;
    for (std::uint32_t i = 0; i < 2000; ++i) {
      const glm::vec3 direction = fibonacci_direction(i, 2000);
      light.add(direction, glm::vec3(scale, scale / 2, 0) * (1 + glm::dot(slope, direction)) / 2000.0F);
    }
    RC_ASSERT(error_of(fit_alone(light), light.sh) < 0.002);
  }));
}

TEST_CASE("a fit of any beams is nowhere negative, and has about their total") {
  CHECK(rc::check([] {
    ProbeLight light = even_glow(0.1F * any_share());
    for (int i = 0; i < 2; ++i) light.add(any_heading(), {1, any_share(), any_share()});
    const RadianceSh fitted = fit_alone(light);
    RC_ASSERT(least_irradiance(fitted) >= -1e-5F);
    RC_ASSERT(std::abs(mean_component(fitted.coefficients[0]) / mean_component(light.sh.coefficients[0]) -
                       1) < 0.1F);
  }));
}

}  // namespace
}  // namespace probekiln::test
