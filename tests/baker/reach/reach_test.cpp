// The player's height, and the floors that a player can get to.
#include "baker/reach/reach.h"

#include "tests/baker/buildings.h"

namespace probekiln::test {
namespace {

// The floor that is reached within a box.
float reached_floor(const Scene& scene, glm::dvec3 low, glm::dvec3 high, const ReachHints& hints = {}) {
  const TracedScene level(scene);
  float area = 0;
  for (const Spot& spot : find_reach(level, hints).spots)
    area += WorldBounds{low, high}.holds(level.geometry.to_world(spot.floor)) ? spot.area() : 0;
  return area;
}

Material double_sided_plaster() {
  Material material = plaster;
  material.double_sided = true;
  return material;
}

TEST_CASE("the player fits the smallest room, in any unit, and not the furniture or the scenery") {
  CHECK(holds_for(6, [] {
    const float height = 2.4F + any_share(), hall = 6 + 12 * any_share();
    Scene scene = on_flat_ground({{-3, 0, -2}, {3, height, 2}});
    add_room(scene, {{10, 0, -hall}, {10 + 3 * hall, hall, hall}});
    add_block(scene, {-2.5F, 0.7F, -1.5F}, {-0.5F, 0.75F, 0});
    add_room(scene, {{1.5F, 0.5F, -1.7F}, {2.3F, 1.2F, -1}, false});  // A cupboard.
    if (*rc::gen::arbitrary<bool>()) add_hills(scene);
    const glm::dmat4 placement = any_placement();
    place_level(scene, placement);
    const double player = find_reach(TracedScene(scene)).player_height / glm::length(placement[0]);
    RC_ASSERT(player > 0.45 * height);
    RC_ASSERT(player < 0.65 * height);
  }));
}

TEST_CASE("a street gives a player's height with no room to go by, even inside a backdrop") {
  Scene scene = street();
  CHECK(find_reach(TracedScene(scene)).player_height == within(1.8, 0.25));
  for (int i = 0; i < 16; ++i) {
    const glm::vec3 out(std::cos(pi * static_cast<float>(i) / 8), 0,
                        std::sin(pi * static_cast<float>(i) / 8));
    add_quad(scene, out * 190.0F + upward * 50.0F, glm::cross(out, upward) * 38.0F, upward * 50.0F, plaster);
  }
  CHECK(find_reach(TracedScene(scene)).player_height == within(1.8, 0.25));
  CHECK(reached_floor(scene, {-30, -1, -4}, {30, 1, 4}) > 0.8F * 60 * 8);
  CHECK(reached_floor(scene, {-300, -1, 100}, {300, 1, 300}) == 0);
  CHECK(reached_floor(scene, {-30, 5, -14}, {30, 20, 14}) == 0);  // The roofs.
}

TEST_CASE("a sealed hollow is a room if it has a lamp or furniture, or is built as one") {
  const auto floor_of = [](auto fill) {
    Scene scene = on_flat_ground();
    fill(scene);
    return reached_floor(scene, {10, -1, -2}, {15, 2, 2});
  };
  const auto add_shell = [](Scene& scene) {
    add_block(scene, {10, -0.1F, -2}, {15, 3, 2}, double_sided_plaster());
  };
  CHECK(floor_of(add_shell) == 0);
  CHECK(floor_of([&](Scene& scene) {
          add_shell(scene);
          add_light(scene, LightType::point, {12, 2.5, 0}, LightMode::indirect);
        }) > 12);
  CHECK(floor_of([&](Scene& scene) {
          add_shell(scene);
          add_block(scene, {11, -0.1F, -1}, {13, 0.8F, 0});
        }) > 12);
  CHECK(floor_of([](Scene& scene) { add_room(scene, {{10, 0, -2}, {15, 3, 2}, false}); }) > 12);

  Scene hollow_wall = on_flat_ground();
  add_room(hollow_wall, {{10, 0, -0.35F}, {15, 3, 0.35F}, false});
  CHECK(reached_floor(hollow_wall, {10, -1, -0.35}, {15, 2, 0.35}) == 0);
}

TEST_CASE("an artist's start, height and boxes overrule what is found") {
  Scene scene = on_flat_ground();
  add_block(scene, {10, -0.1F, -2}, {15, 3, 2}, double_sided_plaster());
  CHECK(reached_floor(scene, {10, -1, -2}, {15, 2, 2}, {.starts = {{12, -0.1, 0}}}) > 12);
  CHECK(reached_floor(scene, {-3, -1, -2}, {3, 2, 2}, {.excluded = {{{0, 1, 0}, {3, 2, 2}}}}) == 0);
  CHECK(reached_floor(scene, {40, 9, -5}, {50, 11, 5}, {.included = {{{45, 15, 0}, {5, 5, 5}}}}) ==
        within(100, 0.1));
  CHECK(find_reach(TracedScene(scene), {.player_height = 1.2}).player_height == 1.2F);
}

TEST_CASE("a level with nothing in it, or no floor, has no spots") {
  Scene scene = under_sky(1);
  CHECK(find_reach(TracedScene(scene)).core.empty());
  add_quad(scene, {}, {1, 0, 0}, {0, 1, 0}, plaster);
  const Reach reach = find_reach(TracedScene(scene));
  CHECK(reach.spots.empty());
  CHECK(max_component(reach.core.size()) == within(2, 0.02));
}

}  // namespace
}  // namespace probekiln::test
