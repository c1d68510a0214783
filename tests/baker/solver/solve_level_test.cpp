// The radiance cache: its cells, its filter, and its agreement with the unbiased tracer.
#include "baker/solver/solve_level.h"
#include "baker/solver/cover.h"
#include "baker/solver/filter_patches.h"
#include "tests/baker/levels.h"

namespace probekiln::test {
namespace {

TEST_CASE("no light crosses a wall of no thickness, wherever it stands among the cells") {
  const auto property = [] {
    const glm::vec2 turn = on_circle(any_share());
    const glm::vec3 along(turn.x, 0, turn.y), across(-turn.y, 0, turn.x),
        middle = across * (any_share() * 0.3F);
    Scene scene = under_sky(0);
    Material wall = matte(glm::vec3(0.5F));
    wall.double_sided = true;
    add_box(scene, {}, {2, 1, 2}, Facing::inward, wall);
    add_quad(scene, middle, along * 4.0F, {0, 2, 0}, wall);
    add_light(scene, LightType::point, middle + across, LightMode::indirect);
    // A faint lamp gives the dark side patches too.
    add_light(scene, LightType::point, middle - across, LightMode::indirect).intensity = 1e-6F;
    const GridSpec grid{"pair", middle - across * 0.3F, {1, 1, 1}};
    RC_ASSERT(mean_radiance(bake(scene, grid, {Method::fast, 0.1F}).probes[0]).r < 1e-5F);
  };
  CHECK(holds_for(12, property));
}

TEST_CASE("filtering lessens noise, keeps the sum, and carries nothing through a wall") {
  const auto property = [] {
    const glm::vec2 turn = on_circle(any_share());
    const glm::vec3 along(turn.x, 0, turn.y), across(-turn.y, 0, turn.x),
        middle = across * (any_share() * 0.3F);
    Scene scene = under_sky(0);
    Material wall = matte(glm::vec3(0.5F), glm::vec3(1));
    wall.double_sided = true;
    add_box(scene, {}, {2, 1, 2}, Facing::inward, wall);
    add_quad(scene, middle, along * 4.0F, {0, 2, 0}, wall);
    const TracedScene traced(scene);
    const PatchMap map = cover_level(traced, 0.08F, 100'000, 1, {});
    const std::uint32_t count = map.count();
    const auto is_lit = [&](std::uint32_t i) {
      return glm::dot(map.patch(i).eye - traced.geometry.from_world(middle), across) > 0;
    };
    const auto is_inside = [&](std::uint32_t i) {
      const glm::vec3 offset = map.patch(i).eye - traced.geometry.from_world({0, 0, 0});
      return glm::all(glm::lessThan(glm::abs(offset), glm::vec3(2, 1, 2)));
    };
    std::vector<Twinned> light(count);
    for (std::uint32_t i = 0; i < count; ++i)
      light[i] = Twinned(is_lit(i) ? 2 * Sampler(hash(7, i), 0).next() : 0);

    std::vector<Twinned> filtered = light;
    PatchFilter(map).diffuse(filtered, std::vector(count, 1.0F), 1e-3F, 2);
    double before = 0, after = 0, squares_before = 0, squares_after = 0;
    for (std::uint32_t i = 0; i < count; ++i) {
      if (!is_inside(i)) continue;
      if (!is_lit(i)) {
        RC_ASSERT(filtered[i].r == 0);
        continue;
      }
      const float area = map.shape(i).coverage, was = light[i].r;
      before += area * was;
      after += area * filtered[i].r;
      squares_before += area * square(was - 1);
      squares_after += area * square(filtered[i].r - 1);
    }
    RC_ASSERT(std::abs(after / before - 1) < 0.005);
    RC_ASSERT(squares_after < squares_before / 3);
  };
  CHECK(holds_for(6, property));
}

TEST_CASE("the fast method agrees with the reference on matte, glossy, coated and metal floors") {
  Material glossy = matte(glm::vec3(0.2F));
  glossy.specular = 1;
  glossy.roughness = 0.4F;
  Material metal = glossy, coated = glossy;
  metal.metallic = 1;
  metal.base_color = {0.9F, 0.7F, 0.4F, 1};
  coated.clearcoat = 1;
  coated.clearcoat_roughness = 0.35F;
  for (const Material& floor : {matte(glm::vec3(0.6F)), glossy, coated, metal}) {
    const Scene scene = two_rooms(floor);
    const GridSpec grid{.name = "both",
                        .origin = {-1.5, -0.5, -1},
                        .spacing = {3, 1, 1},
                        .counts = {2, 1, 1},
                        .dering = false};
    const BakedGrid fast = bake(scene, grid, {Method::fast}),
                    truth = bake(scene, grid, {Method::reference, 0.007F});
    for (int i = 0; i < 2; ++i) CHECK(error_of(fast.probes[i], truth.probes[i]) < 0.025);
    CHECK(fast.check.probes == 2);
    CHECK_FALSE(fast.misses_target);
  }
}

TEST_CASE("a lamp a millimetre from a wall lights the room as the closed form says") {
  // Half of its light meets a wall of albedo 0.5, and the others are black. The spot is a Lambertian source.
  Scene scene = under_sky(0);
  add_box(scene, {}, glm::vec3(2), Facing::inward, matte({}));
  add_floor(scene, -1, 2, matte(glm::vec3(0.5F)));
  add_light(scene, LightType::point, {0.013, -0.999, 0.027}, LightMode::indirect);
  const float intensity = 0.5F * 2 * pi / pi;
  double squares = 0;
  for (std::uint32_t seed = 0; seed < 8; ++seed) {
    const RadianceSh light = bake(scene, one_probe({0, 1, 0}), {Method::fast, 0.02F, seed}).probes[0];
    squares += std::pow(mean_radiance(light).r / (intensity / 4 / (4 * pi)) - 1, 2) / 8;
  }
  CHECK(std::sqrt(squares) < 0.025);  // Eight seeds measure an RMS to about a quarter.
}

TEST_CASE("a lower target error is nearer the truth") {
  const Scene scene = two_rooms(matte(glm::vec3(0.6F)));
  const GridSpec grid{
      .name = "dark", .origin = {0.5, -0.5, -1}, .spacing = {2, 1, 2}, .counts = {2, 1, 2}, .dering = false};
  const BakedGrid truth = bake(scene, grid, {Method::reference, 0.005F});
  for (const float target : {0.08F, 0.01F}) {
    const BakedGrid fast = bake(scene, grid, {Method::fast, target});
    double squares = 0;
    for (int i = 0; i < 4; ++i) squares += std::pow(error_of(fast.probes[i], truth.probes[i]), 2) / 4;
    CHECK(std::sqrt(squares) < std::hypot(target, 0.005));
  }
}

TEST_CASE("ground a kilometre wide takes few more patches than the house on it") {
  const auto patches = [](float half_width) {
    Scene scene = two_rooms(matte(glm::vec3(0.6F)));
    add_floor(scene, -1.6F, half_width, matte(glm::vec3(0.3F)));
    return solve_level(TracedScene(scene), {Method::fast, 0.05F}, {}).looks.size();
  };
  CHECK(patches(500) < 3 * patches(5));
}

TEST_CASE("rooms that stand far apart on open ground get the cells that one alone would") {
  constexpr int rooms = 12;
  const auto cell_sides = [](int count, float half_width) {
    Scene scene = under_sky(1);
    add_floor(scene, -1.6F, half_width, matte(glm::vec3(0.3F)));
    for (int i = 0; i < count; ++i) {
      add_box(scene, {70 * i, 0, 9 * i}, {3, 1.5F, 2}, Facing::inward, matte(glm::vec3(0.6F)));
      add_light(scene, LightType::point, {70 * i, 0, 9 * i}, LightMode::indirect);
    }
    const TracedScene traced(scene);
    const PatchMap map = cover_level(traced, 0.1F, 100'000, 1, {});
    std::vector<float> sides(count);
    for (int i = 0; i < count; ++i)
      sides[i] = map.size_at(traced.geometry.from_world({70 * i + 1, 1.5, 9 * i + 1})).side;
    return sides;
  };
  const float alone = cell_sides(1, 5)[0];
  const std::vector<float> sides = cell_sides(rooms, 2000);
  CHECK(std::ranges::count_if(sides, [&](float side) { return side < 2.1F * alone; }) >= rooms - 1);
}

TEST_CASE("a crate that just clears open ground takes few more patches than one sunk into it") {
  const auto patches = [](float gap) {
    Scene scene = under_sky(1);
    add_floor(scene, 0, 30, matte(glm::vec3(0.3F)));
    add_box(scene, {0, 0.5F + gap, 0}, glm::vec3(0.5F), Facing::outward, matte(glm::vec3(0.6F)));
    return cover_level(TracedScene(scene), 0.04F, 600'000, 1, {}).count();
  };
  for (const float gap : {0.001F, 0.02F}) CHECK(patches(gap) < 3 * patches(-0.1F));
}

}  // namespace
}  // namespace probekiln::test
