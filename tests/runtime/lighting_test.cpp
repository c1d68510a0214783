// Sampling and blending, against closed forms.
#include <rapidcheck.h>

#include "tests/runtime/made_bakes.h"

namespace probekiln::test {
namespace {

const glm::dquat quarter_turn(std::sqrt(0.5), 0, std::sqrt(0.5), 0);  // About +Y: +X goes to -Z.

pk::Bake load_probes(const std::vector<BakedCube>& probes) {
  return load(encode({.reflections = probes, .sky = uniform_cube("sky", green)}));
}

pk::Bake load_grids(const std::vector<BakedGrid>& grids, glm::vec3 sky) {
  return load(encode({.grids = grids, .sky = uniform_cube("sky", sky)}));
}

pk::Cube load_cube(const BakedCube& cube, CubeFormat format = CubeFormat::ktx2) {
  const Bytes bytes = encode({.sky = cube}, {format}).at(format == CubeFormat::ktx ? "sky.ktx" : "sky.ktx2");
  pk::Cube loaded;
  REQUIRE(pk::load(bytes.data(), bytes.size(), loaded) == PK_OK);
  return loaded;
}

// One for each probe, and then the sky's.
std::vector<float> weights_at(const pk::Bake& bake, glm::vec3 position) {
  std::vector<float> weights(pk_bake_probe_count(bake.get()) + 1);
  std::vector<pk_probe_weight> listed(weights.size());
  listed.resize(pk_bake_probe_weights(bake.get(), to_pk(position), listed.data(), listed.size()));
  for (const auto [probe, weight] : listed) (probe == PK_SKY ? weights.back() : weights[probe]) += weight;
  return weights;
}

float any_number(int low, int high) {
  return static_cast<float>(*rc::gen::resize(100, rc::gen::inRange(low * 100, high * 100))) / 100;
}

glm::vec3 any_round_vector(int low, int high) {
  return {any_number(low, high), any_number(low, high), any_number(low, high)};
}

TEST_CASE("each SH coefficient lights the normals that its polynomial says") {
  // The normal is (2, 3, 6) / 7. Ramamoorthi and Hanrahan (2001), equation 13, give the constants.
  const double x = 2 / 7.0, y = 3 / 7.0, z = 6 / 7.0, c1 = 0.429043, c2 = 0.511664, c4 = 0.886227;
  const std::array expected = {c4,
                               2 * c2 * y,
                               2 * c2 * z,
                               2 * c2 * x,
                               2 * c1 * x * y,
                               2 * c1 * y * z,
                               0.743125 * z * z - 0.247708,
                               2 * c1 * x * z,
                               c1 * (x * x - y * y)};
  for (int i = 0; i < 9; ++i) {
    CAPTURE(i);
    BakedGrid grid = make_grid({"main"}, [](glm::vec3) { return glm::vec3(0); });
    grid.probes[0].coefficients[0] = glm::vec3(10);
    grid.probes[0].coefficients[i] += glm::vec3(1, -2, 3);
    const pk_rgb found = pk_bake_irradiance(load_grids({grid}, green).get(), {}, {2, 3, 6});
    CHECK(error(found, 10 * c4 + expected[i] * glm::dvec3(1, -2, 3)) < 1e-5);
  }
}

TEST_CASE("irradiance is never negative") {
  const pk_sh9 sh{{{}, {1, 1, 1}}};
  CHECK(pk_sh9_irradiance(&sh, {0, -1, 0}).r == 0);
}

TEST_CASE("a grid reproduces a trilinear field, turned or not") {
  const auto field = [](glm::vec3 p) { return 1.0F + glm::vec3(p.x + p.y * p.z, 2 * p.y, p.x * p.y * p.z); };
  const glm::vec3 origin(5, -2, 1), spacing(0.5, 2, 3);
  const pk::Bake plain = load_grids({make_grid({"a", origin, spacing, {3, 4, 5}}, field)}, green);
  const pk::Bake turned =
      load_grids({make_grid({"a", origin, spacing, {3, 4, 5}, quarter_turn}, field)}, green);
  CHECK(rc::check([&] {
    // A surface is looked up a tenth of the least spacing along its normal.
    const glm::vec3 at = any_round_vector(0, 1) * glm::vec3(2, 2.97, 4), d = at * spacing,
                    cell = at + glm::vec3(0, 0.025, 0);
    RC_ASSERT(error(pk_bake_irradiance(plain.get(), to_pk(origin + d), up), pi * field(cell)) < 1e-4F);
    const pk_vec3 there = to_pk(origin + glm::vec3(d.z, d.y, -d.x));
    RC_ASSERT(error(pk_bake_irradiance(turned.get(), there, up), pi * field(cell)) < 1e-4F);
  }));
}

TEST_CASE("uniform light stays uniform on a walk out of every volume") {
  const glm::vec3 white(1);
  const auto uniform = [&](glm::vec3) { return white; };
  const pk::Bake bake =
      load(encode({.grids = {make_grid({"solid", {-1, -1, -1}, {1, 1, 1}, {3, 3, 3}}, uniform),
                             make_grid({"flat", {0, 0, 0}, {1, 1, 1}, {4, 1, 2}}, uniform)},
                   .reflections = {uniform_cube("box", white, box_volume({{}, {1, 1, 1}}, 1)),
                                   uniform_cube("ball", white, sphere_volume({1, 0, 0}, 1, 0, 1))},
                   .sky = uniform_cube("sky", white)}));
  for (const glm::vec3 way : {glm::vec3(1, 0, 0), glm::vec3(0, -1, 0), glm::vec3(-1, 1, 1)}) {
    for (int step = 0; step < 100; ++step) {
      const pk_vec3 position = to_pk(way * static_cast<float>(step) / 16.0F);
      CHECK(error(pk_bake_irradiance(bake.get(), position, up), pi * white) < 1e-5);
      CHECK(error(pk_bake_radiance(bake.get(), position, to_pk(way), 0.4F), white) < 1e-5);
    }
  }
}

TEST_CASE("nested grids blend by priority, and fade to the sky over one cell") {
  GridSpec inner{"inner", {-1, -1, -1}, {2, 2, 2}, {2, 2, 2}},
      outer{"outer", {-4, -4, -4}, {8, 8, 8}, {2, 2, 2}};
  inner.priority = 1;
  const pk::Bake bake = load_grids(
      {make_grid(outer, [](glm::vec3) { return blue; }), make_grid(inner, [](glm::vec3) { return red; })},
      green);
  const std::map<float, glm::vec3> expected = {
      {1, red}, {2, (red + blue) / 2.0F}, {4, blue}, {8, (blue + green) / 2.0F}, {12, green}};
  for (const auto& [x, radiance] : expected) {
    CHECK(error(pk_bake_irradiance(bake.get(), {x, 0, 0}, up), pi * radiance) < 1e-5);
  }
}

TEST_CASE("a red box ranked above a blue one is pure red, and the sky shows only outside") {
  const pk::Bake bake = load_probes({uniform_cube("blue", blue, box_volume({{}, {5, 5, 5}}, 2)),
                                     uniform_cube("red", red, box_volume({{}, {1, 1, 1}}, 1, 1))});
  const std::vector<std::pair<pk_vec3, glm::vec3>> expected = {
      {{0, 0, 0}, red},   {{1, -1, 1}, red},    {{1.5, 0, 0}, (red + blue) / 2.0F},
      {{2, 0, 0}, blue},  {{5, -5, 5}, blue},   {{0, 0, -6}, (blue + green) / 2.0F},
      {{0, 7, 0}, green}, {{NAN, 0, 0}, green}, {{INFINITY, 0, 0}, green}};
  for (const auto& [position, radiance] : expected) {
    CHECK(error(pk_bake_radiance(bake.get(), position, up, 0), radiance) < 1e-6);
  }
  std::array<pk_probe_weight, 2> first{{{}, {7, 7}}};
  CHECK(pk_bake_probe_weights(bake.get(), {1.5, 0, 0}, first.data(), 1) == 2);
  CHECK(first[0].probe == 1);
  CHECK(first[1].probe == 7);
}

TEST_CASE("each face of a turned box has its own margin, and a sphere is round") {
  const pk::Bake bake =
      load_probes({uniform_cube("box", red, {{{}, {1, 2, 3}, quarter_turn}, false, {1, 2, 3, 4, 5, 6}}),
                   uniform_cube("ball", blue, sphere_volume({100, 0, 0}, 6, 2))});
  // Each point is half way through a margin, in the order -X +X -Y +Y -Z +Z of the box.
  for (const glm::vec3 p :
       {glm::vec3(0, 0, 1.5), {0, 0, -2}, {0, -3.5, 0}, {0, 4, 0}, {-5.5, 0, 0}, {6, 0, 0}}) {
    CHECK(weights_at(bake, p)[0] == doctest::Approx(0.5));
  }
  CHECK(weights_at(bake, {102, 3, -6})[1] == doctest::Approx(0.5));
}

TEST_CASE("probes of one rank share a point by nearness") {
  const pk::Bake bake = load_probes({uniform_cube("a", red, sphere_volume({-1, 0, 0}, 4, 1)),
                                     uniform_cube("b", blue, sphere_volume({1, 0, 0}, 4, 1))});
  CHECK(weights_at(bake, {0, 1, 0}) == std::vector<float>{0.5, 0.5, 0});
  CHECK(weights_at(bake, {-1, 0, 0})[0] > 0.8);
}

TEST_CASE("weights sum to 1 and change continuously") {
  CHECK(rc::check([] {
    std::vector<BakedCube> probes;
    for (int left = *rc::gen::inRange(1, 7); left > 0; --left) {
      const glm::dquat rotation(glm::dvec3(any_round_vector(-3, 3)));
      Volume volume{{any_round_vector(-3, 3), any_round_vector(1, 3), rotation}};
      for (double& margin : volume.margin) margin = any_number(1, 3);
      if (*rc::gen::arbitrary<bool>()) volume = sphere_volume(volume.box.center, any_number(1, 3), 1);
      volume.priority = *rc::gen::inRange(0, 3);
      probes.push_back(uniform_cube("probe" + std::to_string(left), red, volume));
    }
    const pk::Bake bake = load_probes(probes);
    // With sizes and margins of at least 1, a step of 2 mm moves no weight by as much as 0.05.
    const glm::vec3 through = any_round_vector(-2, 2),
                    step = 0.002F * glm::normalize(any_round_vector(-1, 1) + 0.005F);
    std::vector<float> before;
    float worst_sum = 0, worst_jump = 0, least = 0;
    for (int i = -4000; i < 4000; ++i) {
      std::vector<float> weights = weights_at(bake, through + step * static_cast<float>(i));
      float sum = 0;
      for (std::size_t k = 0; k < weights.size(); ++k) {
        sum += weights[k];
        least = std::min(least, weights[k]);
        if (!before.empty()) worst_jump = std::max(worst_jump, std::abs(weights[k] - before[k]));
      }
      worst_sum = std::max(std::isnan(sum) ? 1 : std::abs(sum - 1), worst_sum);
      before = std::move(weights);
    }
    RC_ASSERT(worst_sum < 1e-5F);
    RC_ASSERT(least >= 0.0F);
    RC_ASSERT(worst_jump < 0.05F);
  }));
}

TEST_CASE("box projection looks at the point where the ray meets the wall") {
  BakedCube room = make_cube("room", {32, 32}, [](glm::vec3 d, float) { return 1.0F + d; });
  room.spec.position = {11, 1, 0};
  room.spec.volume = sphere_volume({10, 0, 0}, 20, 1);
  room.spec.projection = Box{{10, 0, 0}, {2, 3, 4}, quarter_turn};  // x from 6 to 14, z from -2 to 2.
  const pk::Bake bake = load_probes({room});
  struct Ray {
    glm::vec3 from, along, wall;
  };
  for (const Ray& ray : {Ray{{8, 0, 1}, {5, 0, 0}, {14, 0, 1}},
                         {{8, 0, 1}, {1, 0, -1}, {11, 0, -2}},
                         {{10, -3, 0}, {-1, 2, 0}, {7, 3, 0}},
                         {{8, -3.5, 0}, {0, 1, 0}, {8, 3, 0}}}) {
    const glm::vec3 expected = glm::normalize(ray.wall - glm::vec3(room.spec.position));
    const pk_vec3 found = pk_bake_project(bake.get(), 0, to_pk(ray.from), to_pk(ray.along));
    CHECK(error({found.x, found.y, found.z}, expected) < 1e-5);
    CHECK(error(pk_bake_radiance(bake.get(), to_pk(ray.from), to_pk(ray.along), 0), 1.0F + expected) < 0.01);
  }
  CHECK(pk_bake_project(bake.get(), PK_SKY, {8, 0, 1}, {5, 0, 0}).x == 1);
}

TEST_CASE("a cube gives the light of a world direction, whatever its format, flip and range") {
  for (const CubeFormat format : {CubeFormat::ktx2, CubeFormat::ktx}) {
    for (const cube::Flip flip : {cube::Flip::none, cube::Flip::x, cube::Flip::z}) {
      for (const float gain : {1e-12F, 1.0F, 1e12F}) {
        const auto light = [=](glm::vec3 d, float) { return gain * (1.0F + d); };
        const pk::Cube loaded = load_cube(make_cube("sky", {32, 32, {}, flip}, light), format);
        float worst = 0;
        // The lattice takes in the cube's edges and corners.
        for (int i = 0; i < 7 * 7 * 7; ++i) {
          const glm::vec3 d = glm::ivec3(i % 7, i / 7 % 7, i / 49) - 3;
          if (d == glm::vec3(0)) continue;
          worst = std::max(error(pk_cube_radiance(loaded.get(), to_pk(d), 0), light(glm::normalize(d), 0)),
                           worst);
        }
        CHECK(worst < 0.015);
      }
    }
  }
}

TEST_CASE("a roughness is read from the level that was filtered for it") {
  struct Row {
    cube::Curve curve;
    float roughness, level;
  };
  constexpr cube::Curve quadratic = cube::Curve::quadratic, linear = cube::Curve::linear;
  for (const Row& row : {Row{quadratic, 0, 0},
                         {quadratic, 0.1339746F, 1},
                         {quadratic, 0.25, 1.75},
                         {quadratic, 0.5, 3},
                         {quadratic, 1, 4},
                         {linear, 0.5, 2},
                         {linear, 0.875, 3.5},
                         {linear, 1, 4}}) {
    const pk::Cube loaded = load_cube(
        make_cube("sky", {16, 1, row.curve}, [](glm::vec3, float level) { return glm::vec3(1 + level); }));
    CHECK(error(pk_cube_radiance(loaded.get(), {1, 2, 3}, row.roughness), glm::vec3(1 + row.level)) < 1e-5);
    if (row.level != std::floor(row.level)) continue;
    CHECK(cube::roughness_of_level(static_cast<int>(row.level), 5, row.curve) ==
          doctest::Approx(row.roughness));
  }
}

TEST_CASE("the scale leaves room for the brightest level") {
  const pk::Cube loaded =
      load_cube(make_cube("sky", {2, 1}, [](glm::vec3, float level) { return 1e6F * level * red; }));
  CHECK(error(pk_cube_radiance(loaded.get(), up, 1), 1e6F * red) < 1e-3);
}

TEST_CASE("directions and roughnesses that make no sense still give light") {
  BakedCube room = uniform_cube("room", red, box_volume({{}, {1, 1, 1}}, 1));
  room.spec.projection = room.spec.volume.box;
  const pk::Bake bake = load_probes({room});
  for (const float odd : {0.0F, -1.0F, 1e-44F, 3e38F, INFINITY, NAN}) {
    CHECK(error(pk_bake_radiance(bake.get(), {}, {odd, odd, 0}, odd), red) < 1e-6);
    CHECK(error(pk_bake_irradiance(bake.get(), {odd, 0, odd}, {odd, odd, 0}), pi * green) < 1e-6);
  }
}

TEST_CASE("with no KTX files, probes take no weight and the sky's SH stands in") {
  const pk::Bake bake = load(encode({.reflections = {uniform_cube("room", red, sphere_volume({}, 1, 1))},
                                     .sky = uniform_cube("sky", green)},
                                    {CubeFormat::exr}));
  CHECK(weights_at(bake, {}) == std::vector<float>{0, 1});
  CHECK(error(pk_bake_radiance(bake.get(), {}, up, 0), green) < 1e-6);
}

}  // namespace
}  // namespace probekiln::test
