// From a level to what the runtime gives on its surfaces, at the defaults, against closed forms.
#include "baker/grid/sites/overhang.h"
#include "baker/math/quantile.h"
#include "tests/baker/buildings.h"
#include "tests/pipeline/loaded_grid.h"

namespace probekiln::test {
namespace {

constexpr float sun_lux = 10, sky_radiance = 0.1F, sky_lux = pi * sky_radiance;
constexpr glm::vec3 upward(0, 1, 0);

pk_vec3 to_pk(glm::vec3 v) {
  return {v.x, v.y, v.z};
}

glm::vec3 shown(const pk::Bake& bake, glm::vec3 position, glm::vec3 face_normal, glm::vec3 normal) {
  return std::bit_cast<glm::vec3>(
      pk_bake_shaded_irradiance(bake.get(), to_pk(position), to_pk(face_normal), to_pk(normal)));
}

// The sun is overhead, and black ground is at y = 0. The roof is so high that it hides little of the sky. Its
// shadow is where x is below `edge`.
Scene under_a_roof(float edge, const Material& roof = matte({})) {
  Scene scene = under_sky(sky_radiance);
  add_floor(scene, 0, 50, matte({}));
  add_quad(scene, {edge - 4, 60, 0}, {0, 0, 4}, {4, 0, 0}, roof);
  add_light(scene, LightType::directional, {}, LightMode::baked).intensity = sun_lux;
  return scene;
}

const GridSpec yard{.name = "g", .origin = {-2, 0.3, -2}, .counts = {5, 3, 5}};

TEST_CASE("the shade beside sunlight has the sky's light alone, from a third of a cell away") {
  CHECK(holds_for(5, [] {
    const float edge = any_share() - 0.5F;
    const Scene scene = under_a_roof(edge);
    const pk::Bake light = load_grid(scene, bake(scene, yard, {}));
    for (const float z : {-1.0F, -0.4F, 0.5F, 1.2F}) {
      RC_ASSERT(std::abs(shown(light, {edge - 0.33F, 0.3F, z}, upward, upward).g / sky_lux - 1) < 0.06F);
      RC_ASSERT(std::abs(shown(light, {edge + 0.5F, 0.3F, z}, upward, upward).g / (sky_lux + sun_lux) - 1) <
                0.03F);
    }
  }));
}

TEST_CASE("in the sun, every normal gets its cosine and no more") {
  const Scene scene = under_a_roof(-10);
  const pk::Bake light = load_grid(scene, bake(scene, yard, {}));
  CHECK(rc::check([&] {
    const glm::vec3 normal = sample_sphere({any_share(), any_share()});
    const float truth = sun_lux * std::max(normal.y, 0.0F) + sky_lux * (1 + normal.y) / 2;
    RC_ASSERT(std::abs(shown(light, {0.2F, 1.5F, 0.3F}, {}, normal).g - truth) <
              0.01F * truth + 0.05F * sky_lux);
  }));
}

TEST_CASE("callers that ask for SH9 get the sun too, and never a negative normal") {
  const Scene scene = under_a_roof(-10);
  const pk::Bake light = load_grid(scene, bake(scene, yard, {}));
  pk_grid_probe probe{.struct_size = sizeof probe};
  REQUIRE(pk_grid_get_probe(pk_bake_grid(light.get(), 0), 37, &probe) == PK_OK);
  for (const pk_sh9& sh : {pk_bake_sh9(light.get(), {0, 1.5F, 0}), probe.sh}) {
    const auto all = std::bit_cast<RadianceSh>(sh);
    CHECK(mean_radiance(all).g == within(sun_lux / (4 * pi) + sky_radiance / 2, 0.01));
    CHECK(least_irradiance(all) >= 0);
  }
}

TEST_CASE("sunlight through tinted glass has its colour") {
  Material glass = matte({1, 0.5F, 0.25F});
  glass.transmission = 1;
  glass.roughness = 0;
  const Scene scene = under_a_roof(4, glass);
  const glm::vec3 light = shown(load_grid(scene, bake(scene, yard, {})), {0, 1, 0}, {}, upward);
  for (int c = 0; c < 3; ++c) CHECK(light[c] == within(sky_lux + sun_lux * glass.base_color[c], 0.03));
}

TEST_CASE("a sky's sun is as sharp beyond the grid as in it") {
  Scene scene = under_sky(0);
  scene.sky.radiance = {256, 128, std::vector(std::size_t{256} * 128, glm::vec3(sky_radiance))};
  constexpr int row = 40;
  const float angle = (row + 0.5F) * pi / 128;
  scene.sky.radiance.texels[row * 256 + 128] += sun_lux / (square(pi / 128) * std::sin(angle));
  const glm::vec3 toward(std::sin(angle), std::cos(angle), 0), aside(-toward.y, toward.x, 0);
  const pk::Bake light = load_grid(scene, bake(scene, yard, {}));
  for (const glm::vec3 place : {glm::vec3(0, 1, 0), glm::vec3(40, 1, 0)}) {
    CHECK(shown(light, place, {}, toward).g == within(sky_lux + sun_lux, 0.01));
    CHECK(shown(light, place, {}, aside).g == within(sky_lux, 0.1));
    CHECK(shown(light, place, {}, -toward).g == within(sky_lux, 0.1));
  }
}

TEST_CASE("a soffit beside a coloured lamp or panel keeps the colour of the room") {
  // Each gives 1 of red to a normal that faces it. Plain SH9 takes 0.04 from the 0.1 that the soffit has.
  const glm::vec3 to_light(0.8F, 0.6F, 0), color(1, 0.5F, 0.1F);
  Scene lamp = under_sky(0.1F / pi);
  add_quad(lamp, {0, 0.5F, 0}, {0.5F, 0, 0}, {0, 0, 0.5F}, matte({}));
  Scene panel = lamp;
  add_light(lamp, LightType::point, 10.0F * to_light, LightMode::baked).color = 100.0F * color;
  add_quad(panel, 10.0F * to_light, {-0.3F, 0.4F, 0}, {0, 0, -0.5F}, matte({}, 100.0F * color));
  const GridSpec spec{.name = "g", .origin = {-1.5, -0.8, -1.5}, .counts = {4, 3, 4}};
  for (const Method method : methods) {
    for (const Scene* scene : {&lamp, &panel}) {
      const pk::Bake light = load_grid(*scene, bake(*scene, spec, {method}));
      for (int c = 0; c < 3; ++c) {
        CHECK(shown(light, {0.1F, 0.5F, 0}, -upward, -upward)[c] == within(0.1, 0.12));
        CHECK(shown(light, {0.5F, -0.8F, 1.5F}, {}, to_light)[c] == within(0.1 + color[c], 0.15));
      }
    }
  }
}

TEST_CASE(
    "a floor under a baked lamp is nearer its light than plain probes put it, and the bake says how near") {
  Scene scene = under_sky(0);
  add_box(scene, {0, 1.5F, 0}, {2.5F, 1.5F, 2.5F}, Facing::inward, matte({}));
  const glm::vec3 lamp(0.3F, 1.4F, -0.2F);
  add_light(scene, LightType::point, lamp, LightMode::baked);
  GridSpec spec{.name = "g", .origin = {-2.8, -0.3, -2.8}, .spacing = glm::dvec3(0.7), .counts = {9, 6, 9}};
  const auto median_error = [&](const BakedGrid& grid) {
    const pk::Bake light = load_grid(scene, grid);
    std::vector<float> errors;
    for (std::uint32_t i = 0; i < 400; ++i) {
      const glm::vec2 u = Sampler(1, i).next2() * 4.8F - 2.4F;
      const glm::vec3 point(u.x, 0, u.y);
      errors.push_back(std::abs(
          shown(light, point, upward, upward).g * std::pow(glm::distance(point, lamp), 3.0F) / lamp.y - 1));
    }
    return quantile(errors, 0.5F);
  };
  const BakedGrid fitted = bake(scene, spec, {});
  spec.dering = false;
  const float error = median_error(fitted);
  CHECK(error < 0.6F * median_error(bake(scene, spec, {})));
  CHECK(fitted.seen_error.points > 50);
  CHECK(std::abs(std::log2(fitted.seen_error.median / error)) < 1);
}

TEST_CASE("a grid that stops short of a dark room's floor and walls lets in no daylight") {
  CHECK(holds_for(6, [] {
    Scene scene = under_sky(100);
    add_room(scene, {small_room.low, small_room.high, false});
    const glm::dvec3 gap = 0.1 + 0.8 * glm::dvec3(any_share(), any_share(), any_share());
    const glm::dvec3 low = glm::dvec3(small_room.low) + gap, high = glm::dvec3(small_room.high) - gap;
    const GridSpec spec{
        .name = "g", .origin = low, .spacing = (high - low) / glm::dvec3(7, 2, 4), .counts = {8, 3, 5}};
    const pk::Bake light = load_grid(scene, bake(scene, spec, {Method::fast, 0.1F}));
    for (const float x : {-2.99F, 0.0F, 2.99F}) {
      RC_ASSERT(shown(light, {x, 0, 1.99F}, upward, upward).g < 0.01F);
      RC_ASSERT(shown(light, {x, 1, -2}, {0, 0, 1}, {0, 0, 1}).g < 0.01F);
      RC_ASSERT(shown(light, {x, 3.2F, 0}, upward, upward).g > 300);
    }
  }));
}

TEST_CASE("a fine grid in the middle of a dark room reaches its walls, unless another grid does") {
  Scene scene = under_sky(100);
  add_room(scene, {small_room.low, small_room.high, false});
  const GridSpec spec{
      .name = "g", .origin = {-1.5, 0.8, -1}, .spacing = glm::dvec3(0.25), .counts = {13, 5, 9}};
  std::vector grids = {bake(scene, spec, {Method::fast, 0.1F})};
  yield_to_other_grids(grids);
  const pk::Bake light = load_grid(scene, grids[0]);
  CHECK(shown(light, {2.99F, 0, 1.99F}, upward, upward).g < 0.01F);
  CHECK(shown(light, {0, 3.2F, 0}, upward, upward).g > 300);

  grids.push_back(
      {{.name = "beside", .origin = {2, 1, 0}, .spacing = glm::dvec3(0.25), .counts = {3, 2, 2}}});
  yield_to_other_grids(grids);
  CHECK(!grids[0].volume().box.holds({2.2, 1, 0}));
  CHECK(grids[0].volume().box.holds({-2.99, 0, 0}));
}

}  // namespace
}  // namespace probekiln::test
