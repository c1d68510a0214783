// Light groups: each layer has its own light with all its bounces, and together they are the plain bake.
#include "tests/baker/levels.h"

namespace probekiln::test {
namespace {

BakedGrid bake_layers(const Scene& scene, const GridSpec& spec, const TraceSettings& settings) {
  const TracedScene level(scene);
  const GridLayout layout = lay_out_grid(level, spec);
  std::vector<LayerLight> layers;
  for (const std::string& group : light_groups(scene))
    layers.push_back({group, {Baker(level, settings, group).bake_block(spec, layout, 0)}});
  return finish_grid(spec, layout, layers, settings);
}

TEST_CASE("each layer holds its own light and its bounces, and the layers sum to the plain bake") {
  // In a closed box of albedo 1/2, walls that emit 1 give a radiance of 2.
  Scene scene = under_sky(0);
  add_box(scene, {}, glm::vec3(2), Facing::inward, matte(glm::vec3(0.5F), {1, 0, 0}));
  add_light(scene, LightType::point, {0.5, 1, 0}, LightMode::baked).color = {0, 40, 0};
  add_light(scene, LightType::point, {-1, -1, 1}, LightMode::indirect).color = {0, 0, 9};
  const GridSpec spec{.name = "g", .origin = {-0.5, 0, 0}, .counts = {2, 1, 1}};
  for (const Method method : {Method::fast, Method::reference}) {
    const BakedGrid plain = bake(scene, spec, {method});
    CHECK(plain.layers.empty());

    Scene grouped = scene;
    for (Material& material : grouped.materials) material.group = "walls";
    grouped.lights[0].group = "lamp";
    const BakedGrid grid = bake_layers(grouped, spec, {method});
    REQUIRE(grid.layers.size() == 3);
    CHECK((grid.layers[0].group == "default" && grid.layers[1].group == "lamp" &&
           grid.layers[2].group == "walls"));
    for (std::size_t i = 0; i < 2; ++i) {
      CHECK(mean_radiance(grid.layers[2].probes[i]).r == within(2, 0.02));
      RadianceSh difference = plain.probes[i];
      for (int layer = 0; layer < 3; ++layer) {
        const glm::vec3 mean = mean_radiance(grid.layers[layer].probes[i]);
        CHECK((mean[2 - layer] > 0 && mean[2 - layer] == mean.r + mean.g + mean.b));
        difference.add(grid.layers[layer].probes[i], -1);
      }
      CHECK(std::sqrt(difference.irradiance_norm_squared() / plain.probes[i].irradiance_norm_squared()) <
            0.02);
    }
  }
}

TEST_CASE("a group of lamps meets the target in its own room, and spends few paths where it hardly shows") {
  Scene scene = two_rooms(matte(glm::vec3(0.3F)));
  add_box(scene, {0.4F, 0, -0.5F}, {0.05F, 1.5F, 1.5F}, Facing::outward, matte(glm::vec3(0.6F)));
  const GridSpec spec{.name = "g", .origin = {-2, -0.6, -1}, .spacing = {4, 0.6, 0.7}, .counts = {2, 3, 4}};
  const BakedGrid alone = bake(scene, spec, {});
  add_light(scene, LightType::point, {1.5, 0.5, 0}, LightMode::indirect);
  const BakedGrid plain = bake(scene, spec, {});
  scene.lights[0].group = "a";
  const BakedGrid grid = bake_layers(scene, spec, {});
  CHECK_FALSE(grid.misses_target);
  CHECK(grid.accuracy.capped == 0);
  CHECK(grid.accuracy.paths < 3 * plain.accuracy.paths);
  double own = 0, sum = 0;
  for (std::size_t i = 0; i < 24; ++i) {
    sum += std::pow(error_of(grid.probes[i], plain.probes[i]), 2) / 24;
    if (i % 2 == 0) own += std::pow(error_of(grid.layers[0].probes[i], alone.probes[i]), 2) / 12;
  }
  // Each of two bakes may be off by the target.
  CHECK(std::sqrt(own) < std::sqrt(2) * TraceSettings{}.target_error);
  CHECK(std::sqrt(sum) < std::sqrt(2) * TraceSettings{}.target_error);
}

TEST_CASE("the sky is a layer of its own when it has a group") {
  Scene scene = under_sky(1);
  scene.sky.group = "day";
  add_light(scene, LightType::directional, {}, LightMode::baked);
  const BakedGrid grid = bake_layers(scene, one_probe({}), {});
  REQUIRE(grid.layers.size() == 2);
  CHECK(mean_radiance(grid.layers[0].probes[0]).r == within(1, 1e-3));
  CHECK(mean_radiance(grid.layers[1].probes[0]).r == within(1 / (4 * pi), 1e-3));
}

}  // namespace
}  // namespace probekiln::test
