// Slots: who gets them, and that no fade ever jumps.
#include "tests/runtime/made_bakes.h"

namespace probekiln::test {
namespace {

constexpr float frame_seconds = 1.0F / 60;

pk::Slots make_slots(std::uint32_t count) {
  const pk_set_desc desc{.struct_size = sizeof desc, .slot_count = count};
  return pk::make_slots(&desc);
}

void step(const pk::Slots& slots, const std::vector<pk_claim>& claims, float seconds = frame_seconds) {
  REQUIRE(pk_slots_update(slots.get(), claims.data(), claims.size(), seconds) == PK_OK);
}

TEST_CASE("two claims that are nearly tied do not trade a slot") {
  const pk::Slots slots = make_slots(1);
  step(slots, {{1, 1}, {2, 0.9F}}, PK_SETTLE);
  for (int frame = 0; frame < 200; ++frame) {
    step(slots, {{1, 1}, {2, frame % 2 ? 0.8F : 1.2F}});
    REQUIRE((pk_slots_get(slots.get(), 0).id == 1 && pk_slots_get(slots.get(), 0).fade == 1));
  }
}

TEST_CASE("a more important newcomer waits less") {
  const auto frames_waited = [](float importance) {
    const pk::Slots slots = make_slots(1);
    step(slots, {{1, 1}}, PK_SETTLE);
    int frames = 0;
    for (; pk_slots_get(slots.get(), 0).id == 1 && frames < 99; ++frames)
      step(slots, {{1, 1}, {2, importance}});
    CHECK(pk_slots_get(slots.get(), 0).needs_upload == 1);
    return frames;
  };
  // Half a second over the root of the ratio, and the frame in which the slot is dark.
  CHECK(std::abs(frames_waited(2.25F) - 21) <= 1);
  CHECK(std::abs(frames_waited(9) - 11) <= 1);
  CHECK(std::abs(frames_waited(1000) - 9) <= 1);
}

TEST_CASE("from any state, steady claims end up with the most important in full") {
  CHECK(rc::check([] {
    const std::uint32_t count = *rc::gen::element(1U, 3U, 8U);
    const pk::Slots slots = make_slots(count);
    std::vector<pk_claim> claims;
    for (int round = 0; round < 6; ++round) {
      claims.clear();
      for (std::uint32_t id = 1; id <= 14; ++id) {
        if (any_between(0, 1) < 0.7F) claims.push_back({id, std::max(any_between(-1, 5), 0.0F)});
      }
      for (int frame = round < 5 ? *rc::gen::inRange(1, 40) : 400; frame > 0; --frame) step(slots, claims);
    }
    float least_held = INFINITY;
    for (std::uint32_t i = 0; i < count; ++i) {
      const pk_slot slot = pk_slots_get(slots.get(), i);
      const auto claim = std::ranges::find(claims, slot.id, &pk_claim::id);
      RC_ASSERT(slot.id == 0 || (claim != claims.end() && slot.fade == 1));
      least_held = std::min(least_held, slot.id == 0 ? 0 : claim->importance);
      if (slot.id != 0) claims.erase(claim);
    }
    for (const pk_claim& left_out : claims) RC_ASSERT(left_out.importance <= 1.2501F * least_held);
  }));
}

// Forty rooms in a row along x, 4 wide.
pk::Bake corridor() {
  Lighting lighting{.sky = uniform_cube("sky", blue)};
  for (int i = 0; i < 40; ++i)
    lighting.reflections.push_back(
        uniform_cube(std::to_string(i), red, box_volume({{4 * i, 0, 0}, glm::dvec3(2)}, 0.2)));
  return load(encode(lighting));
}

TEST_CASE("slots go to the room that the camera is in, and to those ahead of it") {
  const pk::Bake bake = corridor();
  const pk::Set set = pk::make_set();
  add_bake(set, bake);
  update(set, PK_SETTLE, {80, 0, 0}, {1, 0, 0});
  std::set<int> rooms;
  for (std::uint32_t i = 0; i < 8; ++i) {
    pk_probe_state state{.struct_size = sizeof state};
    REQUIRE(pk_set_get_probe_state(set.get(), pk_set_get_slot(set.get(), i).id, &state) == PK_OK);
    rooms.insert(std::stoi(state.name));
  }
  CHECK(std::ranges::includes(rooms, std::set{19, 20, 21, 22, 23}));
  CHECK(*rooms.begin() >= 18);
}

TEST_CASE("no fade jumps along any camera path, with cuts, hitches and streaming") {
  const pk::Bake bake = corridor();
  CHECK(rc::check([&] {
    const pk::Set set = pk::make_set();
    pk_id placed = add_bake(set, bake);
    glm::vec3 eye(0), forward(1, 0, 0);
    std::array<pk_slot, 8> before{};
    for (int frame = 0; frame < 150; ++frame) {
      const float luck = any_between(0, 1), seconds = luck < 0.02F ? 2 : frame_seconds;
      eye.x = luck > 0.96F ? any_between(-10, 170) : eye.x + any_between(-1, 1);
      forward = glm::angleAxis(any_between(-0.5F, 0.5F), glm::vec3(0, 1, 0)) * forward;
      if (luck > 0.5F && luck < 0.51F) {
        pk_set_remove_bake(set.get(), placed);
        placed = add_bake(set, bake);
      }
      update(set, seconds, to_pk(eye), to_pk(forward));
      std::set<pk_id> owners;
      for (std::uint32_t i = 0; i < 8; ++i) {
        const pk_slot now = pk_set_get_slot(set.get(), i), was = std::exchange(before[i], now);
        RC_ASSERT(std::abs(now.fade - was.fade) <= std::min(8 * seconds, 0.25F) + 1e-6F);
        RC_ASSERT(now.id == was.id || (now.fade == 0 && was.fade == 0));
        RC_ASSERT((now.needs_upload == 1) == (now.id != was.id && now.id != 0));
        RC_ASSERT(now.id == 0 || owners.insert(now.id).second);
      }
    }
  }));
}

}  // namespace
}  // namespace probekiln::test
