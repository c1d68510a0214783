// Changes to lights, nodes and materials.
#include <doctest/doctest.h>
#include <rapidcheck.h>

#include "scenes/edits/apply_edits.h"
#include "scenes/edits/light_edits.h"
#include "tests/scenes/test_level.h"

namespace probekiln::test {
namespace {

using enum LightType;
constexpr glm::vec3 ahead(0, 0, -1), top(0, 1, 0);

// A chain of nodes named a, b, c..., each with these extras and one triangle. The first holds a lamp.
Scene chain(const std::vector<std::string>& extras) {
  Scene scene = Level().load();
  scene.nodes.clear();
  scene.instances.clear();
  for (int i = 0; i < std::ssize(extras); ++i) {
    scene.nodes.push_back(
        {std::string(1, static_cast<char>('a' + i)), i - 1, glm::dmat4(1), extras[i], false});
    scene.instances.push_back({0, i});
  }
  scene.lights.push_back({.name = "bulb", .node = 0, .intensity = 10});
  return scene;
}

Scene edited(const SceneEdits& edits, Scene scene = chain({""})) {
  apply_edits(edits, scene);
  return scene;
}

// Such as "a:default b:glass!", where ! marks an instance that casts no shadow.
std::string roles(const Scene& scene) {
  std::string text;
  for (const Instance& instance : scene.instances) {
    text += (text.empty() ? "" : " ") + scene.nodes[instance.node].name + ":" +
            scene.layers.at(instance.layer) + (instance.casts_shadows ? "" : "!");
  }
  return text;
}

TEST_CASE("an added light points down, and only an ambient one casts no shadow") {
  for (const LightType type : {spot, directional, rectangle, disc}) {
    const Light light = edited({.lights = {{.name = "new", .type = type}}}).lights.at(1);
    CHECK(near(light.rotation * ahead, {0, -1, 0}));
    CHECK(near(light.rotation * top, {0, 0, -1}));
    CHECK((light.casts_shadows && light.node == -1 && light.mode == LightMode::indirect));
  }
  CHECK(!edited({.lights = {{.name = "new", .type = ambient}}}).lights.at(1).casts_shadows);
}

TEST_CASE("a light shines along its direction, and is not rolled") {
  CHECK(rc::check([] {
    const auto part = rc::gen::inRange(-3, 4);
    const glm::dvec3 direction{*part, *part, *part};
    RC_PRE(direction != glm::dvec3(0));
    const glm::quat rotation = rotation_toward(direction);
    RC_ASSERT(near(rotation * ahead, glm::normalize(direction)));
    RC_ASSERT(std::abs((rotation * glm::vec3(1, 0, 0)).y) < 1e-6F);
    RC_ASSERT((rotation * top).y > -1e-6F);
  }));
}

TEST_CASE("punctual_scale leaves the bake file's own values alone") {
  const LightEdit added{.name = "new", .type = point, .intensity = 8};
  const Scene scene = edited({0.5F, {added}});
  CHECK(scene.lights[0].intensity == 5);
  CHECK(scene.lights[1].intensity == 8);
  CHECK(edited({0.5F, {{.name = "bulb", .intensity = 8}}}).lights[0].intensity == 8);
}

TEST_CASE("a key goes to the matched lights that have it, and must suit one") {
  const LightEdit sun{.name = "sun", .type = directional};
  const Scene scene = edited({.lights = {sun, {.name = "*", .radius = 2, .angular_radius = 0.25F}}});
  CHECK((scene.lights[0].radius == 2 && scene.lights[0].angular_radius == 0));
  CHECK((scene.lights[1].radius == 0 && scene.lights[1].angular_radius == 0.25F));
  const auto refused = [&](const LightEdit& edit, const char* words) {
    check_refused([&] { edited({.lights = {sun, edit}}); }, words);
  };
  refused({.name = "sun", .radius = 1},
          R"(lights[1]: "radius" does not apply to the directional light "sun")");
  refused({.name = "*", .double_sided = true}, "rectangle, disc");
  refused({.name = "fill", .type = ambient, .direction = glm::dvec3(1)}, R"("direction" does not apply)");
  refused({.name = "panel", .type = disc, .radius = 0}, "above 0");
  refused({.name = "torch", .type = spot, .inner_angle = 1}, "which is 45 degrees");
  refused({.name = "sun", .color = glm::vec3(1e9), .intensity = 1e9F}, "brighter than the limit");
  refused({.name = "sun", .cookie = "absent.png"}, "absent.png");
  refused({.name = "sky_sun"}, R"("sun": "indirect")");
}

TEST_CASE("narrowing a spot narrows its inner cone with it") {
  const LightEdit torch{.name = "torch", .type = spot, .inner_angle = 0.5F};
  CHECK(edited({.lights = {torch, {.name = "torch", .outer_angle = 0.25F}}}).lights[1].inner_angle == 0.25F);
}

TEST_CASE("lights share a cookie") {
  Scratch scratch;
  const auto path = scratch.write("cookie.png", png_row(3, {1, 2, 3}));
  const Scene scene =
      edited({.lights = {{.name = "new", .type = spot, .cookie = path}, {.name = "bulb", .cookie = path}}});
  REQUIRE(scene.images.size() == 1);
  CHECK((scene.lights[0].cookie == 0 && scene.lights[1].cookie == 0));
  CHECK(scene.images[0].texels.at(0) == glm::u8vec4(1, 2, 3, 255));
}

TEST_CASE("a node's extras beat its parent's, and rules beat both") {
  const Scene scene = chain({R"({"shadows": 0, "layer": "props"})", "",
                             R"({"layer": "other", "probekiln": {"layer": "glass", "shadows": true}})",
                             R"({"contribute": "False"})"});
  CHECK(roles(edited({}, scene)) == "a:props! b:props! c:glass");
  CHECK(edited({}, scene).lights.at(0).casts_shadows);
  CHECK(roles(edited({.nodes = {{"b", true, false, "x"}, {.match = "d", .layer = "default"}}}, scene)) ==
        "a:props! b:x! c:x! d:default!");
  CHECK(edited({}, chain({R"({"contribute": 0})"})).lights.empty());
}

TEST_CASE("other tools' extras are passed over, and ours are checked") {
  for (const std::string member :
       {R"("layer": 3)", R"("layer": "")", R"("layer": ["a"])", R"("shadows": "soft")", R"("shadows": 0.5)",
        R"("contribute": {})", R"("shadow": false)"}) {
    CHECK(roles(edited({}, chain({"{" + member + "}"}))) == "a:default");
    check_refused([&] { edited({}, chain({R"({"probekiln": {)" + member + "}}"})); },
                  R"(node "a": extras.probekiln)");
  }
  Scene marker = chain({R"({"probekiln": {"priority": 1}})"});
  marker.nodes[0].name = "Probe_hall";
  marker.nodes[0].is_empty = true;
  CHECK_NOTHROW(edited({}, marker));
}

TEST_CASE("too many layers fail a bake only if they are surely ours") {
  std::vector<std::string> bare, ours;
  for (std::size_t i = 0; i < limits::layers; ++i) {
    bare.push_back(R"({"layer": "L)" + std::to_string(i) + R"("})");
    ours.push_back(R"({"probekiln": )" + bare.back() + "}");
  }
  check_refused([&] { edited({}, chain(ours)); }, "limit of 30 layers");
  bare.emplace_back(R"({"probekiln": {"layer": "last"}})");
  Scene scene = chain(bare);
  CHECK(codes(apply_edits({}, scene).warnings) == "too-many-layers");
  CHECK(scene.layers.size() == limits::layers);
  CHECK(scene.layers.at(scene.instances.back().layer) == "last");
  CHECK(scene.instances[limits::layers - 1].layer == 0);
}

constexpr glm::u8vec4 leaf_texel(10, 20, 30, 40);

// The masked material "leaf" and the opaque "bark" use one image for everything.
Scene tree() {
  Scene scene = chain({""});
  scene.images = {{1, 1, {leaf_texel}}};
  scene.materials = {{.name = "leaf", .alpha_mode = AlphaMode::mask}, {.name = "bark"}};
  for (Material& material : scene.materials) {
    for (Texture* texture : material.textures()) texture->image = 0;
  }
  scene.meshes[0].colors.assign(3, glm::vec4(0.5F));
  return scene;
}

glm::u8vec4 texel_of(const Scene& scene, const Texture& texture) {
  return texture ? scene.images.at(texture.image).texels.at(0) : glm::u8vec4(255);
}

TEST_CASE("a material's new colour replaces its textures' and keeps its cut-outs") {
  const Scene scene = edited({.materials = {{.match = "l*", .color = glm::vec3(1, 0, 0)}}}, tree());
  CHECK(scene.materials[0].base_color == glm::vec4(1, 0, 0, 1));
  CHECK(texel_of(scene, scene.materials[0].base_color_texture) == glm::u8vec4(255, 255, 255, 40));
  CHECK(scene.meshes[0].colors[0] == glm::vec4(1, 1, 1, 0.5F));
  CHECK(texel_of(scene, scene.materials[1].base_color_texture) == leaf_texel);
  check_refused([] { edited({.materials = {{"root"}}}, tree()); }, "materials[0]: no material");
}

TEST_CASE("each override replaces only its own part of a texture") {
  const Scene scene = edited(
      {.materials = {{.match = "leaf", .emission = glm::vec3(2), .opacity = 0.25F, .roughness = 0.5F}}},
      tree());
  const Material& leaf = scene.materials[0];
  CHECK((leaf.alpha_mode == AlphaMode::blend && leaf.base_color.a == 0.25F));
  CHECK(texel_of(scene, leaf.base_color_texture) == glm::u8vec4(10, 20, 30, 255));
  CHECK(texel_of(scene, leaf.metallic_roughness_texture) == glm::u8vec4(10, 255, 30, 40));
  CHECK((leaf.emission == glm::vec3(2) && !leaf.emission_texture && leaf.transmission_texture));
  CHECK(edited({.materials = {{.match = "*", .opacity = 1}}}, tree()).materials[0].alpha_mode ==
        AlphaMode::opaque);
}

TEST_CASE("kept textures still count, but not an opaque material's unused alpha") {
  const MaterialEdit edit{
      .match = "*", .color = glm::vec3(1), .emission = glm::vec3(2), .opacity = 0.5F, .keep_textures = true};
  const Scene scene = edited({.materials = {edit}}, tree());
  CHECK(texel_of(scene, scene.materials[0].base_color_texture) == leaf_texel);
  CHECK(texel_of(scene, scene.materials[0].emission_texture) == leaf_texel);
  CHECK(texel_of(scene, scene.materials[1].base_color_texture) == glm::u8vec4(10, 20, 30, 255));
}

TEST_CASE("emission that is given counts toward the limit on emissive triangles") {
  Scene scene = tree();
  scene.meshes[0].triangles.resize(10'000, {0, 1, 2});
  scene.instances.resize(limits::emissive_triangles / 10'000 + 1, scene.instances[0]);
  check_refused([&] { edited({.materials = {{.match = "leaf", .emission = glm::vec3(1)}}}, scene); },
                "emissive triangles");
}

}  // namespace
}  // namespace probekiln::test
