// A room's own axes are turned so that Z is the longer way.
#include "props.h"

#include <numbers>

#include "baked_light.h"

namespace viewer {
namespace {

using namespace probekiln;

struct Room {
  glm::vec3 floor, half;
  glm::quat turn;

  explicit Room(const pk_volume& volume) : half(to_glm(volume.half_size)), turn(to_glm(volume.rotation)) {
    floor = to_glm(volume.center) - glm::vec3(0, half.y, 0);
    if (half.x <= half.z) return;
    std::swap(half.x, half.z);
    turn *= glm::angleAxis(std::numbers::pi_v<float> / 2, glm::vec3(0, 1, 0));
  }

  [[nodiscard]] glm::vec3 at(glm::vec3 local) const { return floor + turn * local; }
  [[nodiscard]] float scale() const { return std::min(2 * half.y, half.x); }
};

Mesh make_ball() {
  constexpr std::uint32_t rings = 48, around = 96;
  Mesh mesh;
  for (std::uint32_t i = 0; i < (rings + 1) * (around + 1); ++i) {
    const glm::vec2 angles =
        glm::vec2(glm::uvec2(i / (around + 1), i % (around + 1))) * (std::numbers::pi_v<float> / rings);
    mesh.positions.emplace_back(std::sin(angles.x) * std::cos(angles.y), std::cos(angles.x),
                                std::sin(angles.x) * std::sin(angles.y));
    if (i / (around + 1) == rings || i % (around + 1) == around) continue;
    mesh.triangles.emplace_back(i, i + 1, i + around + 1);
    mesh.triangles.emplace_back(i + 1, i + around + 2, i + around + 1);
  }
  mesh.normals = mesh.positions;
  return mesh;
}

Mesh make_crate() {
  Mesh mesh;
  for (std::uint32_t face = 0; face < 6; ++face) {
    const float side = face % 2 ? -1 : 1;
    const glm::mat3 axes(1);
    const auto axis = static_cast<int>(face / 2);
    const glm::vec3 out = axes[axis] * side, u = axes[(axis + 1) % 3] * side, v = axes[(axis + 2) % 3];
    for (const glm::vec3& corner : {out - u - v, out + u - v, out + u + v, out - u + v})
      mesh.positions.push_back(corner);
    mesh.triangles.emplace_back(4 * face, 4 * face + 1, 4 * face + 2);
    mesh.triangles.emplace_back(4 * face, 4 * face + 2, 4 * face + 3);
  }
  return mesh;
}

}  // namespace

void add_props(const pk_volume& volume, Scene& scene) {
  const Room room(volume);
  const auto add = [&](Mesh mesh, const Material& material, float size, glm::vec2 place, float angle) {
    mesh.material = static_cast<std::uint32_t>(scene.materials.size());
    scene.materials.push_back(material);
    const glm::mat4 moved = glm::translate(glm::mat4(1), room.at({place.x, size, place.y}));
    scene.instances.push_back({static_cast<std::uint32_t>(scene.meshes.size()), -1,
                               glm::scale(glm::rotate(moved, angle, {0, 1, 0}), glm::vec3(size))});
    scene.meshes.push_back(std::move(mesh));
  };
  const float radius = room.scale() / 5;
  const Material matte{.base_color = {0.8F, 0.8F, 0.8F, 1}, .metallic = 0};
  add(make_ball(), {.base_color = {0.95F, 0.95F, 0.95F, 1}, .roughness = 0.02F}, 1.1F * radius,
      {0, 0.2F * room.half.z}, 0);
  for (const float side : {-1.0F, 1.0F})
    add(make_ball(), matte, radius, {side * (room.half.x - 1.8F * radius), -0.3F * room.half.z}, 0);
  add(make_crate(), matte, 0.55F * radius, {-0.33F * room.half.x, 0.2F * room.half.z}, 0.5F);
}

// Well away from the wall, where furniture stands.
Camera camera_in(const pk_volume& volume) {
  const Room room(volume);
  Camera camera{.position = room.at({0, 0.38F * room.scale(), 0.68F * room.half.z}), .scale = room.scale()};
  camera.look_at(room.at({0, 0.3F * room.scale(), 0}));
  return camera;
}

}  // namespace viewer
