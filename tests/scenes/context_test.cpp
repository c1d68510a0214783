// Neighbouring levels, and the check of a level's units.
#include "scenes/edits/context.h"

#include <doctest/doctest.h>

#include <glm/gtc/matrix_transform.hpp>

#include "scenes/edits/blender_units.h"
#include "tests/scenes/test_level.h"

namespace probekiln::test {
namespace {

using std::numbers::pi;

glm::dmat4 placed(glm::dvec3 position, double angle = 0) {
  return glm::rotate(glm::translate(glm::dmat4(1), position), angle, {0, 1, 0});
}

Scene chunk(std::uint8_t grey, LightType lamp = LightType::spot) {
  Scene scene = Level().load();
  scene.images = {{1, 1, {glm::u8vec4(grey)}}};
  scene.materials[0].base_color_texture.image = 0;
  scene.nodes.push_back({"child", 0});
  scene.lights.push_back({.node = 1, .type = lamp, .position = {1, 0, 0}});
  return scene;
}

TEST_CASE("a neighbour keeps its own textures, and its copies share a mesh") {
  Scene scene = chunk(1);
  add_context(chunk(2), std::array{placed({5, 0, 0}), placed({0, 0, 7}, pi / 2)}, scene);
  CHECK(scene.meshes.size() == 2);
  CHECK(triangle_count(scene) == 3);
  CHECK(context_triangle_count(scene) == 2);
  const Instance& turned = scene.instances.at(2);
  const Material& material = scene.materials.at(scene.meshes.at(turned.mesh).material);
  CHECK(scene.images.at(material.base_color_texture.image).texels[0].r == 2);
  // A quarter turn about +Y takes +X to -Z, and -Z to -X.
  CHECK(near(turned.transform * glm::dvec4(1, 0, 0, 1), {0, 0, 6}));
  const Light& lamp = scene.lights.at(2);
  CHECK(near(lamp.position, {0, 0, 6}));
  CHECK(near(lamp.rotation * glm::vec3(0, 0, -1), {-1, 0, 0}));
  CHECK((scene.nodes.at(lamp.node).is_context && scene.nodes[lamp.node].parent == turned.node));
  check_refused([&] { add_context(chunk(2), std::array{placed({1e9, 0, 0})}, scene); }, "limit");
}

TEST_CASE("a sun that several chunks hold shines once") {
  const auto suns = [](const char* own_name, const char* other_name, double angle) {
    Scene scene = chunk(1, LightType::directional), neighbour = scene;
    scene.lights[0].name = own_name;
    neighbour.lights[0].name = other_name;
    add_context(neighbour, std::array{placed({5, 0, 0}, angle)}, scene);
    return scene.lights.size();
  };
  CHECK(suns("Sun", "Sun.001", 0) == 1);
  CHECK(suns("Sun", "Sun", 1) == 1);
  CHECK(suns("Sun", "Moon", 1) == 2);
  CHECK(suns("", "", 1) == 2);
}

bool warns(LightType type, double intensity, std::string_view generator) {
  Scene scene = chunk(1, type);
  scene.lights[0].intensity = static_cast<float>(intensity);
  Level level;
  level.json["asset"]["generator"] = generator;
  Scratch scratch;
  Warnings warnings;
  const float scale = find_punctual_scale(scene, scratch.write("level.glb", level.glb()), warnings);
  CHECK(scale == doctest::Approx(warnings.empty() ? 1 : 1.0 / 683));
  return codes(warnings) == "blender-units";
}

TEST_CASE("Blender's 683 lumens a watt are noticed, and other bright lamps are not") {
  using enum LightType;
  constexpr const char* blender = "Khronos glTF Blender I/O v4.2.60";
  CHECK(warns(point, 1000 * 683 / (4 * pi), blender));
  CHECK(warns(spot, 123.4567 * 683 / (4 * pi), blender));
  CHECK(warns(point, 2.5 * 683 / (4 * pi), "gltfpack 0.18"));
  CHECK(warns(directional, 683, "gltfpack 0.18"));
  CHECK(!warns(point, 5000 / (4 * pi), blender));
  CHECK(!warns(point, 1000, blender));
  CHECK(!warns(directional, 3.14159, blender));
  CHECK(!warns(directional, 98765.4, "UnityGLTF"));
  CHECK(!warns(point, 0, blender));
}

}  // namespace
}  // namespace probekiln::test
