// Buildings in metres, for the tests of where probes go.
#pragma once

#include "tests/baker/levels.h"

namespace probekiln::test {

inline const Material plaster = matte(glm::vec3(0.5F));

inline void add_block(Scene& scene, glm::vec3 low, glm::vec3 high, const Material& material = plaster) {
  add_box(scene, (low + high) / 2.0F, (high - low) / 2.0F, Facing::outward, material);
}

struct RoomPlan {
  glm::vec3 low, high;                                      // Of its inside.
  bool has_door = true, has_roof = true, has_front = true;  // The front and its door are toward +Z.
};

// Its walls are 0.2 thick.
inline void add_room(Scene& scene, const RoomPlan& plan) {
  const glm::vec3 in = plan.low, to = plan.high, out = in - 0.2F, far = to + 0.2F;
  add_block(scene, out, {far.x, in.y, far.z});
  if (plan.has_roof) add_block(scene, {out.x, to.y, out.z}, far);
  add_block(scene, {out.x, in.y, in.z}, {in.x, to.y, to.z});
  add_block(scene, {to.x, in.y, in.z}, {far.x, to.y, to.z});
  add_block(scene, {out.x, in.y, out.z}, {far.x, to.y, in.z});
  if (!plan.has_front) return;
  const float middle = (in.x + to.x) / 2, half_door = plan.has_door ? 0.45F : 0;
  add_block(scene, {out.x, in.y, to.z}, {middle - half_door, to.y, far.z});
  add_block(scene, {middle + half_door, in.y, to.z}, {far.x, to.y, far.z});
  if (plan.has_door)
    add_block(scene, {middle - half_door, in.y + 2, to.z}, {middle + half_door, to.y, far.z});
}

constexpr RoomPlan small_room{{-3, 0, -2}, {3, 3, 2}};

inline Scene on_flat_ground(const RoomPlan& plan = small_room) {
  Scene scene = under_sky(1);
  add_floor(scene, -0.2F, 1000, plaster);
  add_room(scene, plan);
  return scene;
}

// Solid houses of three storeys on both sides of a street that is 8 wide, and runs from x = -30 to 30.
inline Scene street() {
  Scene scene = under_sky(1);
  add_floor(scene, 0, 200, plaster);
  for (int i = 0; i < 12; ++i) {
    const auto x = static_cast<float>(i - i % 2) * 5 - 30, z = i % 2 ? 4.0F : -14.0F;
    add_block(scene, {x, 0, z}, {x + 10, 8 + static_cast<float>(i * 7 % 4), z + 10});
  }
  return scene;
}

// Pyramids 300 wide and 220 high, 600 away.
inline void add_hills(Scene& scene) {
  Mesh hill;
  hill.positions = {{-150, -1, -150}, {-150, -1, 150}, {150, -1, 150}, {150, -1, -150}, {0, 220, 0}};
  hill.triangles = {{0, 1, 4}, {1, 2, 4}, {2, 3, 4}, {3, 0, 4}};
  for (int i = 0; i < 14; ++i) {
    const glm::dmat4 turn = glm::rotate(glm::dmat4(1), 0.45 * i, {0, 1, 0});
    scene.instances.push_back(
        {static_cast<std::uint32_t>(scene.meshes.size()), -1, glm::translate(turn, {600, 0, 0})});
  }
  scene.meshes.push_back(hill);
}

// Scales the level, turns it about +Y and moves it.
inline void place_level(Scene& scene, const glm::dmat4& placement) {
  for (Instance& instance : scene.instances) instance.transform = placement * instance.transform;
  for (Light& light : scene.lights) light.position = placement * glm::dvec4(light.position, 1);
}

inline glm::dmat4 any_placement() {
  const double unit = *rc::gen::element(0.01, 1.0, 100.0);
  const glm::dvec3 offset = glm::dvec3(any_share(), any_share(), any_share()) * 200.0 * unit;
  return glm::scale(glm::rotate(glm::translate(glm::dmat4(1), offset), 2.0 * pi * any_share(), {0, 1, 0}),
                    glm::dvec3(unit));
}

}  // namespace probekiln::test
