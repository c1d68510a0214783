// What is seen on levels that had no lightmap UVs.
#include "tests/baker/lightmap/lit_level.h"

namespace probekiln::test {
namespace {

constexpr glm::vec3 down(0, -1, 0);

TEST_CASE("no light passes under the wall of a sealed hut, however thin it is and wherever it stands") {
  CHECK(holds_for(10, [] {
    const float thickness = any_share() < 0.3F ? 0 : 0.4F * any_share(), half = 0.8F + 0.2F * any_share();
    Scene scene = under_sky(1);
    add_floor(scene, 0, 2, matte(glm::vec3(0.5F)));
    add_box(scene, {0, 0.5F, 0}, {half, 1, half}, Facing::inward, matte(glm::vec3(0.5F)));
    if (thickness > 0)
      add_box(scene, {0, 0.5F, 0}, glm::vec3(half, 1, half) + thickness, Facing::outward,
              matte(glm::vec3(0.5F)));
    const glm::dmat4 turn = glm::rotate(glm::dmat4(1), 1.0 * any_share(), {0, 1, 0});
    for (std::size_t i = 1; i < scene.instances.size(); ++i) scene.instances[i].transform = turn;
    const LitLevel lit(scene, 6, {}, 0.1F);
    for (int i = 0; i < 400; ++i) {
      const glm::vec2 way = on_circle(static_cast<float>(i) / 400),
                      foot = way / std::max(std::abs(way.x), std::abs(way.y)) * (half - 0.002F);
      RC_ASSERT(lit.seen(turn * glm::dvec4(foot.x, 0.5, foot.y, 1), down) < 0.01F);
    }
  }));
}

TEST_CASE("a sealed room stays dark behind a wall of one sheet, or of two that are back to back") {
  for (const bool has_twin : {false, true}) {
    Scene scene = under_sky(0);
    add_box(scene, {0, 1.5F, 0}, {3, 1.5F, 3}, Facing::inward, matte(glm::vec3(0.5F)));
    add_quad(scene, {0.13F, 1.5F, 0}, {0, 0, 3}, {0, 1.5F, 0}, matte(glm::vec3(0.5F)));
    if (has_twin) add_quad(scene, {0.1301F, 1.5F, 0}, {0, 1.5F, 0}, {0, 0, 3}, matte(glm::vec3(0.5F)));
    add_light(scene, LightType::point, {-2, 2, 0}, LightMode::baked).intensity = 10;
    const LitLevel lit(scene, 6, {1.8F, {{-1, 0, 1}, {-2, 0, -1}}}, 0.1F);
    CHECK(lit.seen({-0.3F, 1, 0}, down) > 0.5F);
    for (const float z : {-2.9F, 0.0F, 1.7F}) {
      for (const float x : {0.14F, 0.3F, 0.6F}) CHECK(lit.seen({x, 1, z}, down) < 0.01F);
      if (has_twin) CHECK(lit.seen({1, 1, z}, {-1, 0, 0}) < 0.01F);
    }
  }
}

TEST_CASE("the dark behind a frame does not spread to the floor around it") {
  CHECK(holds_for(6, [] {
    const float half = 0.4F + 0.1F * any_share();
    Scene scene = under_sky(1);
    add_floor(scene, 0, 1, matte({}));
    add_box(scene, {0, 0.02F, 0}, {half, 0.04F, half}, Facing::inward, matte({}));
    const LitLevel lit(scene, 40, {1.8F, {{1, 1.6F, 0}, {-1, 1.6F, 1}, {0, 1.6F, -1}}});
    // It hides no more than half of the sky.
    for (int i = -10; i <= 10; ++i)
      RC_ASSERT(lit.seen({half + 0.003F, 1, 0.037F * static_cast<float>(i)}, down) > 0.45F * pi);
  }));
}

TEST_CASE("tiles that are separate nodes have no step between them") {
  Scene scene = under_sky(0.3F);
  add_quad(scene, {-1, 0, 0}, {0, 0, 1}, {1, 0, 0}, matte(glm::vec3(0.5F)));
  for (const float z : {-0.5F, 0.5F})
    add_quad(scene, {0.7F, 0, z}, {0, 0, 0.5F}, {0.7F, 0, 0}, matte(glm::vec3(0.5F)));
  add_quad(scene, {0, 1, -1.2F}, {2, 0, 0}, {0, 1, 0}, matte(glm::vec3(0.8F)));
  add_light(scene, LightType::point, {0.4, 0.6, 0}, LightMode::baked).intensity = 2;
  const LitLevel lit(scene, 5, {}, 0.05F);
  for (int i = -9; i <= 9; ++i) {
    const float z = static_cast<float>(i) / 10 + 0.01F;
    CHECK(lit.seen({-1e-4F, 0.1F, z}, down) == within(lit.seen({1e-4F, 0.1F, z}, down), 0.015));
  }
}

TEST_CASE("a half-clear decal does not shade the floor under it") {
  Scene scene = under_sky(1);
  add_floor(scene, 0, 2, matte(glm::vec3(0.5F)));
  Material decal = matte(glm::vec3(0.2F));
  decal.alpha_mode = AlphaMode::blend;
  decal.base_color.a = 0.5F;
  add_floor(scene, 0.002F, 1, decal);
  CHECK(LitLevel(scene, 20).seen({0.1F, 1, 0.2F}, down) == within(pi, 0.02));
}

TEST_CASE("a smooth column of eight faces is lit as a round one, up to the edge of its shadow") {
  Scene scene = under_sky(0);
  add_floor(scene, 0, 1, matte({}));
  Mesh& column = scene.meshes[0] = {};
  for (std::uint32_t i = 0; i < 16; ++i) {
    const glm::vec2 way = on_circle(static_cast<float>(i >> 1) / 8 + 0.02F);
    column.normals.emplace_back(way, 0);
    column.positions.emplace_back(way, i % 2);
    column.triangles.push_back(i % 2 ? glm::uvec3(i, i + 1, i + 2) % 16U : glm::uvec3(i, i + 2, i + 1) % 16U);
  }
  add_light(scene, LightType::directional, {}, LightMode::baked).intensity = 1;
  const LitLevel lit(scene, 30);
  for (int i = -20; i <= 20; ++i) {
    const glm::vec3 way(std::sin(0.08F * static_cast<float>(i)), std::cos(0.08F * static_cast<float>(i)), 0);
    CHECK(std::abs(lit.seen(way * 2.0F + glm::vec3(0, 0, 0.5F), -way) - std::max(way.y, 0.0F)) < 0.04F);
  }
}

TEST_CASE("a room that is wound outward is lit inside, if that is where the player is") {
  for (const bool is_double_sided : {false, true}) {
    Scene scene = under_sky(0.01F);
    Material walls = matte({});
    walls.double_sided = is_double_sided;
    add_box(scene, {0, 0, 0}, glm::vec3(2), Facing::outward, walls);
    add_light(scene, LightType::point, {0, 0, 0}, LightMode::baked).intensity = 8;
    CHECK(LitLevel(scene, 6, {1.8F, {{1, 0, 1}}}).seen({0, 0, 0}, down) == within(2, 0.02));
  }
}

TEST_CASE("a normal that tips toward a lamp gets more of its light") {
  Scene scene = under_sky(0);
  add_floor(scene, 0, 1, matte({}));
  add_light(scene, LightType::point, {100, 100, 0}, LightMode::baked).intensity = 2e4F;
  const LitLevel lit(scene, 4);
  for (const float tip : {-0.2F, 0.0F, 0.2F})
    CHECK(lit.seen({0, 1, 0}, down, {std::sin(tip), std::cos(tip), 0}) ==
          within(std::cos(pi / 4 - tip), 0.03));
}

TEST_CASE("texels go near the player, and not to far ground or to what is shut away") {
  Scene scene = under_sky(1);
  add_floor(scene, 0, 4, matte({}));
  add_quad(scene, {500, 0, 0}, {0, 0, 400}, {400, 0, 0}, matte({}));
  add_floor(scene, -0.1F, 4, matte({}));
  const TracedScene traced(scene);
  const Audience audience{1.8F, {traced.geometry.from_world({0, 1.6, 0})}};
  const Arrangement arranged =
      arrange_surfaces(traced, audience, LitLevel::each_instance(scene, 0), {512, true, false, true, true});
  const auto density = [&](std::size_t i, double width) { return arranged.surfaces[i].spec.size.x / width; };
  CHECK((arranged.page_count == 1 && arranged.side > 400));
  CHECK(density(0, 8) > 16 * density(1, 800));
  CHECK(density(0, 8) > 3 * density(2, 8));
}

}  // namespace
}  // namespace probekiln::test
