// Materials, textures, lights, and a bake file's edits to them.
#include <doctest/doctest.h>

#include "scenes/edits/apply_edits.h"
#include "tests/scenes/test_level.h"

namespace probekiln::test {
namespace {

Material material_of(const char* json) {
  return Level().set("@/material", "0").set("/materials/0", json).load().materials.at(0);
}

Level textured() {
  Level level;
  level.add_view<float>({0, 0, 2, 0, 0, 3});
  level.add_bytes(png_row(3, {10, 20, 30, 40, 50, 60}));
  level.set("/accessors/1", R"({"bufferView": 1, "componentType": 5126, "count": 3, "type": "VEC2"})");
  level.set("@/attributes/TEXCOORD_1", "1").set("@/material", "0");
  level.set("/materials/0/pbrMetallicRoughness/baseColorTexture", R"({"index": 0, "texCoord": 1})");
  level.set("/textures/0/source", "1").set("/images", R"([{"uri": "unused.png"}, {"bufferView": 2}])");
  return level;
}

Level lit() {
  Level level;
  level.set("/extensions/KHR_lights_punctual/lights", R"([
      {"type": "point", "name": "bulb", "color": [1, 0.5, 0.25], "intensity": 40, "range": 7},
      {"type": "spot", "spot": {"innerConeAngle": 0.25, "outerConeAngle": 0.5}}, {"type": "directional"}])");
  level.set("/nodes", R"([{"name": "Player", "translation": [0, 1, 0], "children": [1, 2]},
      {"name": "Hat", "mesh": 0}, {"name": "Torch", "translation": [2, 0, 0]},
      {"name": "Beam", "scale": [2, 3, 4], "rotation": [-0.70710678, 0, 0, 0.70710678]},
      {"name": "Sun", "mesh": 0, "rotation": [0, 0.70710678, 0, 0.70710678]}])");
  for (int i = 0; i < 3; ++i) level.json["nodes"][2 + i]["extensions"]["KHR_lights_punctual"]["light"] = i;
  return level.set("/scenes/0/nodes", "[0, 3, 4]");
}

TEST_CASE("an empty material is white, fully metallic and rough, and none at all is matte light grey") {
  Level level;
  const Material grey = level.load().materials.at(0);
  CHECK((grey.base_color == glm::vec4(0.8F, 0.8F, 0.8F, 1) && !grey.has_gloss()));
  const Material material = level.set("/materials/0", "{}").set("@/material", "0").load().materials.at(0);
  CHECK(material.base_color == glm::vec4(1));
  CHECK(
      (material.metallic == 1 && material.roughness == 1 && material.specular == 1 && material.ior == 1.5F));
  CHECK((material.emission == glm::vec3(0) && material.alpha_mode == AlphaMode::opaque &&
         !material.double_sided));
}

TEST_CASE("a material's factors are taken literally") {
  const Material material = material_of(R"({"alphaMode": "MASK", "alphaCutoff": 0.25, "doubleSided": true,
      "pbrMetallicRoughness": {"baseColorFactor": [0.5, 0.25, 1, 0.75], "metallicFactor": 0,
                               "roughnessFactor": 0.125},
      "emissiveFactor": [1, 0.5, 0],
      "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 20},
                     "KHR_materials_specular": {"specularFactor": 0.5, "specularColorFactor": [2, 1, 0]},
                     "KHR_materials_ior": {"ior": 1.25}}})");
  CHECK(material.base_color == glm::vec4(0.5, 0.25, 1, 0.75));
  CHECK(material.metallic == 0);
  CHECK(material.roughness == 0.125F);
  CHECK(material.emission == glm::vec3(20, 10, 0));
  CHECK(material.specular == 0.5F);
  CHECK(material.specular_color == glm::vec3(2, 1, 0));
  CHECK(material.ior == 1.25F);
  CHECK(material.alpha_mode == AlphaMode::mask);
  CHECK(material.alpha_cutoff == 0.25F);
  CHECK(material.double_sided);
}

TEST_CASE("glass, clear coat, unlit and specular-glossiness materials keep their factors") {
  const Material layered = material_of(R"({"alphaMode": "BLEND", "extensions": {
      "KHR_materials_transmission": {"transmissionFactor": 0.75},
      "KHR_materials_clearcoat": {"clearcoatFactor": 0.5, "clearcoatRoughnessFactor": 0.25}}})");
  CHECK(layered.alpha_mode == AlphaMode::blend);
  CHECK(layered.transmission == 0.75F);
  CHECK(layered.clearcoat == 0.5F);
  CHECK(layered.clearcoat_roughness == 0.25F);
  CHECK(!layered.unlit);
  CHECK(material_of(R"({"extensions": {"KHR_materials_unlit": {}}})").unlit);

  const Material glossy = material_of(R"({"pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]},
      "extensions": {"KHR_materials_pbrSpecularGlossiness": {"diffuseFactor": [1, 0.5, 0, 1],
                     "specularFactor": [0.25, 0, 0], "glossinessFactor": 0.75}}})");
  CHECK(glossy.specular_glossiness);
  CHECK(glossy.base_color == glm::vec4(1, 0.5, 0, 1));
  CHECK(glossy.specular_color == glm::vec3(0.25, 0, 0));
  CHECK(glossy.roughness == 0.25F);
}

TEST_CASE("vertex colours of three components are opaque") {
  Level level;
  level.add_view<std::uint8_t>({255, 0, 0, 0, 255, 0, 0, 0, 51});
  level.set("/accessors/1",
            R"({"bufferView": 1, "componentType": 5121, "normalized": true, "count": 3, "type": "VEC3"})");
  CHECK(level.set("@/attributes/COLOR_0", "1").load().meshes.at(0).colors ==
        std::vector<glm::vec4>{{1, 0, 0, 1}, {0, 1, 0, 1}, {0, 0, 0.2F, 1}});
}

TEST_CASE(
    "a texture of an unknown extension uses its fallback image, or else a neutral value with a warning") {
  Level level = textured();
  level.set("/textures/0/extensions/EXT_texture_astc/source", "0");
  CHECK(level.load().materials.at(0).base_color_texture);
  CHECK(level.warnings.empty());
  CHECK(level.set("/textures/0/source", "null").load().materials.at(0).base_color ==
        glm::vec4(0.5, 0.5, 0.5, 1));
  CHECK(codes(level.warnings) == "unsupported-texture");
}

TEST_CASE("a light on a node of almost no size still has a rotation") {
  Level level;
  level.set("/extensions/KHR_lights_punctual/lights/0/type", R"("spot")");
  level.set("/nodes/0", R"({"rotation": [1, 2, 3, 4], "extensions": {"KHR_lights_punctual": {"light": 0}}})");
  for (const char* scale : {"[0, 0, 0]", "[1, 1, 1e-200]", "[1, 1e-200, 1]", "[1e-161, 1e-161, 1e-161]"}) {
    CHECK(broken_promise(level.set("/nodes/0/scale", scale).load()) == "");
  }
}

TEST_CASE("factors that would make or destroy light are clamped") {
  const Material material = material_of(
      R"({"emissiveFactor": [-1, 3, 0], "pbrMetallicRoughness": {"baseColorFactor": [2, -1, 1, 1]}})");
  CHECK(material.base_color == glm::vec4(1, 0, 1, 1));
  CHECK(material.emission == glm::vec3(0, 3, 0));
}

TEST_CASE("a texture brings its image and its UV set, from a view or a data URI") {
  Level level = textured();
  for (int pass = 0; pass < 2; ++pass) {
    const Scene scene = level.load();
    const Texture& texture = scene.materials.at(0).base_color_texture;
    CHECK(scene.images.size() == 1);
    CHECK(scene.images.at(texture.image).texels.at(1) == glm::u8vec4(40, 50, 60, 255));
    CHECK(scene.meshes.at(0).uv_sets.at(texture.uv_set) == std::vector<glm::vec2>{{0, 0}, {2, 0}, {0, 3}});
    CHECK(texture.wrap_u == Wrap::repeat);
    CHECK(!texture.nearest);
    level.json["images"][1] = {{"uri", data_uri(png_row(3, {10, 20, 30, 40, 50, 60}))}};
  }
}

TEST_CASE("a sampler sets each axis's wrap mode, and a transform moves the UVs") {
  Level level = textured();
  level.set("/textures/0/sampler", "0");
  level.set("/samplers/0", R"({"wrapS": 33071, "wrapT": 33648, "magFilter": 9728})");
  level.set("/materials/0/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform",
            R"({"offset": [10, 20], "scale": [2, 3], "rotation": 1.57079633})");
  const Texture texture = level.load().materials.at(0).base_color_texture;
  CHECK(texture.wrap_u == Wrap::clamp);
  CHECK(texture.wrap_v == Wrap::mirror);
  CHECK(texture.nearest);
  // A quarter turn takes +u to -v, which is up in the image, and +v to +u.
  CHECK(near({texture.uv_transform * glm::vec3(1, 1, 1), 0}, {13, 18, 0}, 1e-5));
}

TEST_CASE("a missing texture stops the load unless it is allowed") {
  Level level = textured();
  level.set("/images/1", R"({"uri": "brick.png"})");
  check_refused([&] { level.load(); }, "brick.png: cannot be read");
  check_refused([&] { level.load(); }, "--allow-missing-textures");
  const Material material = level.load({.allow_missing_textures = true}).materials.at(0);
  CHECK(!material.base_color_texture);
  CHECK(material.base_color == glm::vec4(0.5, 0.5, 0.5, 1));
  CHECK(codes(level.warnings) == "missing-texture");
}

TEST_CASE("an unknown extension that is not required gives a warning") {
  Level level;
  level.set("/extensionsUsed", R"(["ACME_fur", "KHR_materials_specular"])").load();
  CHECK(codes(level.warnings) == "ignored-extension");
}

TEST_CASE("lights keep their numbers, and take their node's place and aim") {
  const Scene scene = lit().load();
  REQUIRE(scene.lights.size() == 3);
  const auto of_type = [&](LightType type) {
    const auto found = std::ranges::find(scene.lights, type, &Light::type);
    REQUIRE(found != scene.lights.end());
    return *found;
  };
  const Light point = of_type(LightType::point), spot = of_type(LightType::spot);
  CHECK(point.color * point.intensity == glm::vec3(40, 20, 10));
  CHECK(point.range == 7);
  CHECK(point.mode == LightMode::indirect);
  CHECK(near(point.position, {2, 1, 0}));
  CHECK(spot.color * spot.intensity == glm::vec3(1));
  CHECK(spot.inner_angle == 0.25F);
  CHECK(spot.outer_angle == 0.5F);
  CHECK(near(spot.rotation * glm::vec3(0, 0, -1), {0, -1, 0}));
  CHECK(near(of_type(LightType::directional).rotation * glm::vec3(0, 0, -1), {-1, 0, 0}));
}

TEST_CASE("edits find a light by its own name or its node's") {
  Scene scene = lit().load();
  apply_edits({0.5F, {{"bulb", LightMode::off}, {"S*", LightMode::baked}}}, scene);
  for (const Light& light : scene.lights) {
    CHECK((light.mode == LightMode::off) == (light.type == LightType::point));
    CHECK((light.mode == LightMode::baked) == (light.type == LightType::directional));
    CHECK(light.intensity == (light.type == LightType::point ? 20 : 0.5F));
  }
  check_refused([&] { apply_edits({.lights = {{"moon"}}}, scene); }, R"(no light named "moon")");
  check_refused([&] { apply_edits({.punctual_scale = 1e15F}, scene); }, "brighter than the limit");
}

TEST_CASE("children inherit a node rule, and later rules win") {
  Scene scene = lit().load();
  apply_edits({.nodes = {{"Play*", false}}}, scene);
  CHECK(scene.instances.size() == 1);
  CHECK(scene.lights.size() == 2);
  scene = lit().load();
  apply_edits({.nodes = {{"Play*", false}, {"Hat", true}}}, scene);
  CHECK(scene.instances.size() == 2);
  CHECK(scene.lights.size() == 2);
  check_refused([&] { apply_edits({.nodes = {{"Enemy*"}}}, scene); }, R"(no node's name matches "Enemy*")");
}

TEST_CASE("globs match whole names, a character at a time") {
  for (const char* pattern : {"*", "Tür.001", "T?r.*", "*r*1", "**.00?", "*?r.001*"}) {
    CHECK_MESSAGE(matches_glob(pattern, "Tür.001"), std::string(pattern));
  }
  for (const char* pattern : {"", "Tür", "tür.001", "T??r.*", "*0", "Tür.001?", "[T]*"}) {
    CHECK_MESSAGE(!matches_glob(pattern, "Tür.001"), std::string(pattern));
  }
}

}  // namespace
}  // namespace probekiln::test
