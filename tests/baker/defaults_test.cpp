// Bakes with every setting at its default, against closed forms and the reference method.
#include "tests/baker/buildings.h"

namespace probekiln::test {
namespace {

constexpr float default_error = TraceSettings{}.target_error;

// A glossy floor, a rough metal pillar and a coated table.
Scene glossy_room() {
  Material glossy = matte({0.4F, 0.25F, 0.15F});
  glossy.specular = 1;
  glossy.roughness = 0.35F;
  Material metal = glossy, coated = glossy;
  metal.metallic = 1;
  metal.base_color = {0.9F, 0.7F, 0.4F, 1};
  coated.clearcoat = 1;
  coated.clearcoat_roughness = 0.3F;
  Scene scene = two_rooms(glossy);
  add_box(scene, {-2.3F, 0, 1.2F}, {0.3F, 1.5F, 0.3F}, Facing::outward, metal);
  add_box(scene, {-1, -1, 1}, {0.5F, 0.1F, 0.5F}, Facing::outward, coated);
  return scene;
}

// Every other texel is `on`, so the mean is half way between the two.
Texture add_checks(Scene& scene, glm::u8vec4 on, glm::u8vec4 off, int side) {
  Image& image = scene.images.emplace_back(Image{side, side});
  for (int i = 0; i < side * side; ++i) image.texels.push_back((i % side + i / side) % 2 ? on : off);
  return {.image = static_cast<int>(scene.images.size() - 1)};
}

TEST_CASE("at the defaults, a grid in a room of gloss and metal is the reference's") {
  const Scene scene = glossy_room();
  const GridSpec grid{.name = "both",
                      .origin = {-2, -0.5, -1},
                      .spacing = {3.5, 1.2, 1},
                      .counts = {2, 2, 1},
                      .dering = false};
  const BakedGrid found = bake(scene, grid, {}), truth = bake(scene, grid, {Method::reference, 0.007F});
  double squares = 0;
  for (int i = 0; i < 4; ++i) squares += std::pow(error_of(found.probes[i], truth.probes[i]), 2) / 4;
  CHECK(std::sqrt(squares) < std::hypot(default_error, 0.007));
  CHECK_FALSE(found.misses_target);
  CHECK(found.accuracy.capped == 0);
}

TEST_CASE("at the defaults, a cube in a room of gloss and metal is the reference's") {
  const Scene scene = glossy_room();
  const TracedScene traced(scene);
  const glm::dvec3 position(-1.5, -0.3, -0.5);
  const BakedCube found = Baker(traced, {}).bake_reflection({.position = position});
  const CubeImage truth = Baker(traced, {Method::reference, 0.015F})
                              .bake_reflection({.position = position, .cube = {.resolution = 8}})
                              .levels[0];
  const CubeImage& sharp = found.levels[0];
  const int block = sharp.size / truth.size;
  std::vector<glm::vec3> means(truth.texels.size(), glm::vec3(0));
  for (int i = 0; i < std::ssize(sharp.texels); ++i)
    means[i / sharp.size / block * truth.size + i % sharp.size / block] +=
        sharp.texels[i] / static_cast<float>(block * block);
  double squares = 0;
  for (std::size_t i = 0; i < means.size(); ++i)
    squares += square(glm::distance(means[i], truth.texels[i]) / glm::length(truth.texels[i]));
  CHECK(std::sqrt(squares / static_cast<double>(means.size())) < std::hypot(default_error, 1.5 * 0.015));
}

TEST_CASE(
    "at the defaults, a cube in a room of gloss and metal has about the noise that it reports, and no "
    "firefly") {
  const Scene scene = glossy_room();
  const TracedScene traced(scene);
  const ReflectionSpec spec{.position = {-1.5, -0.3, -0.5}};
  const BakedCube a = Baker(traced, {.seed = 1}).bake_reflection(spec),
                  b = Baker(traced, {.seed = 2}).bake_reflection(spec);
  const std::vector<glm::vec3>&first = a.levels[0].texels, &second = b.levels[0].texels;
  double squares = 0, far_off = 0;
  for (std::size_t i = 0; i < first.size(); ++i) {
    const float change =
        mean_component(first[i] - second[i]) / mean_component(first[i] + second[i] + 1e-6F) * 2;
    squares += square(change) / 2 / static_cast<double>(first.size());
    far_off += std::abs(change) > 0.5F ? 1 : 0;
  }
  CHECK(a.accuracy.error < TraceSettings{}.target_texel_noise());
  CHECK(std::sqrt(squares) == within(std::hypot(a.accuracy.error, b.accuracy.error) / std::sqrt(2), 0.35));
  CHECK(far_off < 0.001 * static_cast<double>(first.size()));
}

TEST_CASE("at the defaults, a furnace of textured albedo and emission holds the light of their means") {
  Scene scene = under_sky(0);
  Material wall = matte({1, 1, 0.5F}, glm::vec3(2));
  // The sRGB code 188 is 0.503.
  wall.base_color_texture = add_checks(scene, {255, 188, 255, 255}, {0, 0, 0, 255}, 64);
  wall.emission_texture = add_checks(scene, {255, 255, 0, 255}, {0, 255, 188, 255}, 32);
  add_box(scene, {}, {2, 1, 1.5F}, Facing::inward, wall);
  const glm::vec3 albedo(0.5F, 0.2515F, 0.25F), emission(1, 2, 0.503F);
  const RadianceSh light = bake(scene, {.name = "middle"}, {}).probes[0];
  for (int c = 0; c < 3; ++c)
    CHECK(mean_radiance(light)[c] == within(emission[c] / (1 - albedo[c]), default_error));
}

TEST_CASE("at the defaults, a floor under a cut-out or blended screen gets the sun that its alpha leaves") {
  for (const auto& [mode, alpha] : {std::pair(AlphaMode::mask, 255), {AlphaMode::blend, 102}}) {
    Scene scene = under_sky(0);
    Material screen = matte({});
    screen.alpha_mode = mode;
    screen.base_color_texture = add_checks(scene, {0, 0, 0, alpha}, {0, 0, 0, 0}, 512);
    add_floor(scene, 1, 20, screen);
    add_floor(scene, -1, 20, matte(glm::vec3(0.6F)));
    add_light(scene, LightType::directional, {}, LightMode::indirect).intensity = 5;
    const RadianceSh light = bake(scene, {.name = "middle"}, {}).probes[0];
    CHECK(light.irradiance({0, -1, 0}).g == within(5 * 0.6 * (1 - alpha / 255.0 / 2), 1.5 * default_error));
  }
}

TEST_CASE("at the defaults, a white room with sun on its floor is no brighter than the reference's") {
  Scene scene = under_sky(0.1F);
  add_room(scene, small_room);
  for (Material& material : scene.materials) material = matte(glm::vec3(0.85F));
  Light& sun = add_light(scene, LightType::directional, {}, LightMode::baked);
  sun.rotation = glm::angleAxis(-1.0F, glm::vec3(1, 0, 0));
  sun.intensity = 10;
  const GridSpec grid{
      .name = "g", .origin = {-2, 0.8, -1}, .spacing = {2, 1, 2}, .counts = {3, 2, 2}, .dering = false};
  const BakedGrid found = bake(scene, grid, {}), truth = bake(scene, grid, {Method::reference});
  float ratio = 0;
  for (int i = 0; i < 12; ++i)
    ratio += mean_radiance(found.probes[i]).g / mean_radiance(truth.probes[i]).g / 12;
  CHECK(ratio == within(1, 0.02));
}

}  // namespace
}  // namespace probekiln::test
