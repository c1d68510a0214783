// Finding the sun in a panorama, and cutting it out.
#include "scenes/edits/sky_sun.h"

#include <doctest/doctest.h>
#include <rapidcheck.h>

#include "tests/scenes/test_level.h"

namespace probekiln::test {
namespace {

using std::numbers::pi;

constexpr double degree = pi / 180;
constexpr glm::vec3 blue(0.2F, 0.4F, 1);

glm::dvec3 toward(double azimuth, double elevation) {
  return {std::cos(elevation) * std::cos(azimuth), std::sin(elevation),
          std::cos(elevation) * std::sin(azimuth)};
}

Sky painted(int height, const std::function<glm::vec3(glm::dvec3)>& radiance) {
  Sky sky{{2 * height, height, {}}};
  for (int row = 0; row < height; ++row) {
    for (int column = 0; column < 2 * height; ++column) {
      sky.radiance.texels.push_back(
          radiance(toward(pi * ((column + 0.5) / height - 1), pi * (0.5 - (row + 0.5) / height))));
    }
  }
  return sky;
}

Sky with_disc(glm::dvec3 center, double radius, glm::vec3 radiance, int height = 512) {
  return painted(
      height, [=](glm::dvec3 d) { return glm::dot(d, center) > std::cos(radius) ? blue + radiance : blue; });
}

Light sun_of(Sky& sky, SunMode mode = SunMode::remove) {
  return extract_sun(sky, mode).value_or(Light{.intensity = 0});
}

TEST_CASE("a disc becomes a light of its irradiance and size, also at a pole and across the seam") {
  for (const glm::dvec3 center : {toward(1, 0.5), toward(pi, 0.2), toward(0, pi / 2)}) {
    // 4.2 degrees is twelve rows, so the disc at the pole has no ragged edge.
    const double radius = 12 * pi / 512;
    Sky sky = with_disc(center, radius, {1000, 800, 500});
    const Light sun = sun_of(sky);
    CHECK(sun.intensity == doctest::Approx(1000 * pi * std::pow(std::sin(radius), 2)).epsilon(0.015));
    CHECK(sun.angular_radius / radius == doctest::Approx(1).epsilon(0.01));
    CHECK(near(sun.color, {1, 0.8, 0.5}, 1e-4));
    CHECK(near(sun.rotation * glm::vec3(0, 0, 1), center, 2e-3));
    CHECK(std::ranges::count(sky.radiance.texels, blue) == std::ssize(sky.radiance.texels));
  }
}

TEST_CASE("one bright texel anywhere is a sun of its own energy, and turns with the sky") {
  const Sky plain = painted(64, [](glm::dvec3) { return blue; });
  CHECK(rc::check([&] {
    const auto any_below = [](int end) { return *rc::gen::resize(100, rc::gen::inRange(0, end)); };
    const int column = any_below(128), row = any_below(64);
    const double turn = any_below(360) * degree;
    Sky sky = plain;
    sky.rotation = static_cast<float>(turn);
    sky.radiance.texels[row * 128 + column] += 1e6F;
    const Light sun = sun_of(sky);
    const double solid_angle = (std::cos(pi * row / 64) - std::cos(pi * (row + 1) / 64)) * pi / 64;
    RC_ASSERT(std::abs(sun.intensity / (1e6 * solid_angle) - 1) < 1e-4);
    // A right-handed turn carries +X toward -Z, which lowers the azimuth.
    RC_ASSERT(near(sun.rotation * glm::vec3(0, 0, 1),
                   toward(pi * ((column + 0.5) / 64 - 1) - turn, pi * (0.5 - (row + 0.5) / 64)), 1e-5));
    RC_ASSERT(sky.radiance.texels == plain.radiance.texels);
  }));
}

TEST_CASE("a setting sun is filled from the sky, and the ground stays dark") {
  const auto dusk = [](glm::dvec3 d) { return d.y > 0 ? blue : glm::vec3(0.01F); };
  Sky sky = painted(
      256, [&](glm::dvec3 d) { return d.y > 0 && d.x > std::cos(2 * degree) ? glm::vec3(5000) : dusk(d); });
  CHECK(sun_of(sky).intensity > 0);
  CHECK((sky.radiance.texels == painted(256, dusk).radiance.texels));
}

TEST_CASE("a kept sun is found, and stays") {
  Sky sky = with_disc(toward(1, 1), 2 * degree, glm::vec3(1000), 128);
  const Sky before = sky;
  CHECK(sun_of(sky, SunMode::keep).intensity > 0);
  CHECK((sky.radiance.texels == before.radiance.texels));
}

TEST_CASE("a plain, black or overcast sky has no sun, nor has one with a window or a star") {
  const auto overcast = [](glm::dvec3 d) {
    return glm::vec3(static_cast<float>(1 + 2 * std::max(d.y, 0.0)));
  };
  for (Sky sky : {Sky{}, painted(64, [](glm::dvec3) { return glm::vec3(0); }), painted(64, overcast),
                  with_disc(toward(1, 0.3), 20 * degree, glm::vec3(100), 128),
                  with_disc(toward(1, 0.3), 0.4 * degree, glm::vec3(50))}) {
    const Sky before = sky;
    CHECK(!extract_sun(sky, SunMode::remove));
    CHECK((sky.radiance.texels == before.radiance.texels));
  }
}

}  // namespace
}  // namespace probekiln::test
