// Whole bakes against closed forms, by both methods.
#include <rapidcheck.h>
#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include "baker/cube/texels.h"
#include "baker/grid/dering.h"
#include "tests/baker/levels.h"

namespace probekiln::test {
namespace {

constexpr std::array methods = {Method::reference, Method::fast};
constexpr glm::vec3 up(0, 1, 0);

Scene furnace(glm::vec3 albedo) {
  Scene scene = under_sky(0);
  add_box(scene, {}, {2, 1, 1.5F}, Facing::inward, matte(albedo, glm::vec3(1)));
  return scene;
}

Scene lit_room() {
  Scene scene = under_sky(0);
  add_box(scene, {}, {2, 1, 2}, Facing::inward, matte(glm::vec3(0.5F)));
  add_box(scene, {1, 0, 0}, glm::vec3(0.3F), Facing::outward, matte(glm::vec3(0.5F), glm::vec3(1)));
  add_light(scene, LightType::point, {-1, 0.5, 0.3}, LightMode::indirect);
  return scene;
}

float least_irradiance(const RadianceSh& light) {
  float least = 1e30F;
  for (std::size_t i = 0; i < 6 * 32 * 32; ++i)
    least = std::min(least, light.irradiance(texel_direction(i, 32)).r);
  return least;
}

TEST_CASE("in a glowing box, radiance is emission / (1 - albedo)") {
  for (const Method method : methods) {
    const glm::vec3 radiance = mean_radiance(light_at(furnace({0.9F, 0.5F, 0}), {0.3, 0.2, 0}, method));
    CHECK(radiance.r == within(10, 0.012));
    CHECK(radiance.g == within(2, 0.01));
    CHECK(radiance.b == within(1, 0.01));
  }
}

TEST_CASE("a level 5 km from the origin is lit the same") {
  for (const Method method : methods) {
    Scene scene = furnace(glm::vec3(0.5F));
    const glm::dvec3 far(5000, -300, 5000);
    for (Instance& instance : scene.instances) {
      instance.transform = glm::rotate(glm::translate(glm::dmat4(1), far), 0.6, glm::dvec3(1, 2, 3));
    }
    add_box(scene, {}, glm::vec3(1), Facing::outward, matte(glm::vec3(0.5F)));
    add_box(scene, {3, 0, 0}, glm::vec3(1), Facing::outward, matte(glm::vec3(0.5F)));
    CHECK(mean_radiance(light_at(scene, far, method)).g == within(2, 0.01));
  }
}

TEST_CASE("white things vanish under a white sky, glossy or not, and paths between them end") {
  for (const Method method : methods) {
    Scene scene = under_sky(1);
    Material glossy = matte(glm::vec3(1));
    glossy.specular = 1;
    glossy.roughness = 0.3F;
    add_floor(scene, 0, 3, glossy);
    add_floor(scene, 1, 2, matte(glm::vec3(1)));
    CHECK(light_at(scene, {0, 0.5, 0}, method).irradiance(-up).g == within(pi, 0.015));

    Scene sealed = under_sky(1);
    add_box(sealed, {}, glm::vec3(1), Facing::inward, matte(glm::vec3(1)));
    CHECK(mean_radiance(light_at(sealed, {}, method, 0.1F)).g < 1e-3F);
  }
}

TEST_CASE("a floor shows albedo / pi times the sun's irradiance") {
  for (const Method method : methods) {
    Scene scene = under_sky(0);
    add_floor(scene, 0, 2000, matte(glm::vec3(0.5F)));
    add_light(scene, LightType::directional, {}, LightMode::indirect).intensity = 3;
    const RadianceSh light = light_at(scene, {0, 1, 0}, method);
    CHECK(light.irradiance(-up).g == within(1.5, 0.01));
    CHECK(std::abs(light.irradiance(up).g) < 0.015);
  }
}

// At a lamp of intensity I and height h, radiance from the floor is albedo I cos^3 / (pi h^2), whose mean
// over the sphere is albedo I / (8 pi h^2).
TEST_CASE("a point light's bounce follows the inverse square law") {
  for (const Method method : methods) {
    Scene scene = under_sky(0);
    add_floor(scene, 0, 200, matte(glm::vec3(0.5F)));
    add_light(scene, LightType::point, {0, 2, 0}, LightMode::indirect).intensity = 10;
    CHECK(mean_radiance(light_at(scene, {0, 2, 0}, method)).g == within(0.5 * 10 / (8 * pi * 4), 0.015));
  }
}

TEST_CASE("probes hold a light's direct light only when it is baked") {
  const auto light_of = [](LightMode mode) {
    Scene scene = under_sky(0);
    add_light(scene, LightType::directional, {}, mode);
    return light_at(scene, {}, Method::fast);
  };
  CHECK(light_of(LightMode::indirect).irradiance(up).r == 0);
  CHECK(light_of(LightMode::off).irradiance(up).r == 0);
  const RadianceSh sun = light_of(LightMode::baked);
  CHECK(sun.irradiance(up).r == within(1.0625, 1e-3));
  CHECK(sun.irradiance({1, 0, 0}).r == within(0.0938, 1e-3));
  CHECK(least_irradiance(sun) == within(-0.0396, 0.01));
  CHECK(least_irradiance(dering(sun)) >= 0);
  CHECK(least_irradiance(dering(sun)) < 0.003);
}

TEST_CASE("deringed light is never negative, and keeps its total") {
  CHECK(rc::check([](const std::vector<std::uint16_t>& places) {
    RadianceSh light;
    for (const std::uint16_t place : places) light.add(texel_direction(place % 384, 8), glm::vec3(place % 7));
    const RadianceSh smooth = dering(light);
    RC_ASSERT(smooth.coefficients[0] == light.coefficients[0]);
    RC_ASSERT(least_irradiance(smooth) >= -1e-5F * light.coefficients[0].r);
    RC_ASSERT(least_irradiance(light) < 0.01F * light.coefficients[0].r ||
              smooth.coefficients == light.coefficients);
  }));
}

TEST_CASE("a tiny emitter and a one-texel sun are not noise") {
  for (const Method method : methods) {
    Scene lamp = under_sky(0);
    add_quad(lamp, {0, 2, 0}, {0.005F, 0, 0}, {0, 0, 0.005F}, matte({}, glm::vec3(1e4F)));
    CHECK(light_at(lamp, {}, method, 0.05F).irradiance(up).r == within(1.0625 / 4, 0.005));

    Scene sun;
    sun.sky.radiance = {1024, 512, std::vector(1024 * 512, glm::vec3(0))};
    sun.sky.radiance.texels[256 * 1024 + 512] = glm::vec3(1e6F);
    CHECK(light_at(sun, {}, method, 0.05F).irradiance({1, 0, 0}).r == within(1.0625 * 37.65, 0.005));
  }
}

TEST_CASE("a cut-out casts a shadow only where it is there") {
  for (const Method method : methods) {
    for (const float alpha : {0.0F, 1.0F}) {
      Scene scene = under_sky(0);
      Material leaf = matte(glm::vec3(0));
      leaf.alpha_mode = AlphaMode::mask;
      leaf.base_color.a = alpha;
      add_floor(scene, 0, 500, matte(glm::vec3(0.5F)));
      add_floor(scene, 2, 600, leaf);
      add_light(scene, LightType::directional, {}, LightMode::indirect);
      CHECK(std::abs(light_at(scene, {0, 1, 0}, method).irradiance(-up).r - 0.5 * (1 - alpha)) < 0.005);
    }
  }
}

TEST_CASE("a back face emits only if its material is double-sided") {
  for (const bool double_sided : {false, true}) {
    Scene scene = under_sky(0);
    Material glow = matte({}, glm::vec3(1));
    glow.double_sided = double_sided;
    add_box(scene, {}, glm::vec3(1), Facing::outward, glow);
    CHECK(std::abs(mean_radiance(light_at(scene, {}, Method::reference)).r - (double_sided ? 1 : 0)) < 0.01);
  }
}

TEST_CASE("probes on faces and vertices of a grey level are finite and grey") {
  Scene scene = lit_room();
  scene.meshes[0].triangles.emplace_back(0, 0, 1);
  for (const Method method : methods) {
    const GridSpec grid{"grid", {-2, -1, -2}, {2, 1, 2}, {3, 3, 3}};
    for (const RadianceSh& probe : bake(scene, grid, {method, 0.2F}).probes) {
      for (const glm::vec3& c : probe.coefficients) CHECK((std::isfinite(c.r) && c.r == c.g && c.g == c.b));
    }
  }
}

TEST_CASE("a probe that runs out of samples says so") {
  Scene scene = under_sky(0);
  Material mirror;
  mirror.roughness = 0;
  add_floor(scene, 0, 100, mirror);
  add_light(scene, LightType::directional, {}, LightMode::indirect);
  const Accuracy accuracy = bake(scene, one_probe({0, 1, 0}), {Method::reference, 0.2F}).accuracy;
  CHECK(accuracy.capped == 1);
  CHECK(accuracy.error > 0.2F);
}

TEST_CASE("a cube's texels hold the light from their own direction") {
  for (const Method method : methods) {
    Scene scene = under_sky(0);
    add_quad(scene, {1, 0.25F, 0}, {0, 0, 1}, {0, 0.75F, 0}, matte({}, {1, 0, 0}));
    const CubeImage cube = Baker(scene, {method}).bake_reflection({.cube = {.resolution = 16}}).levels[0];
    for (int row = 0; row < 16; ++row) {
      CHECK(std::abs(cube.texels[row * 16 + 5].r - (row < 12 ? 1 : 0)) < 0.02);
      CHECK(cube.texels[256 + row * 16 + 5].r == 0);
    }
  }
}

TEST_CASE("a result depends on the seed, but not on the threads or the other probes") {
  const Scene scene = lit_room();
  const std::array<GridSpec, 2> grids = {{{"a", {-1, 0, -1}, {1, 1, 1}, {2, 1, 2}}, one_probe({0, 0, 1})}};
  const tbb::global_control allow(tbb::global_control::max_allowed_parallelism, 3);
  for (const Method method : methods) {
    const auto run = [&](int threads, std::uint32_t seed, std::size_t grid_count) {
      return tbb::task_arena(threads).execute([&] {
        const Baker baker(scene, {method, 0.1F, seed});
        if (grid_count > 1) static_cast<void>(baker.bake_grid(grids[1]));
        const auto probe = baker.bake_grid(grids[0]).probes[3].coefficients;
        return std::pair(probe, baker.bake_reflection({.cube = {.resolution = 16}}).levels[1].texels);
      });
    };
    const auto first = run(1, 0, 1);
    CHECK((first == run(3, 0, 2)));
    CHECK((first.first != run(3, 1, 1).first));
  }
}

}  // namespace
}  // namespace probekiln::test
