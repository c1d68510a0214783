// Light that is easy to miss, against closed forms.
#include "baker/scene/lights/glow_map.h"
#include "tests/baker/buildings.h"

namespace probekiln::test {
namespace {

// A 2 m panel at y = 1 that faces down, and is black but for a square of `side` texels from `corner` on.
Scene spotted_panel(glm::ivec2 corner, int side, int size = 1024) {
  Scene scene = under_sky(0);
  Material panel = matte({}, glm::vec3(1000));
  panel.emission_texture = {.image = 0};
  Image& image = scene.images.emplace_back(Image{size, size});
  for (int i = 0; i < size * size; ++i) {
    const bool is_lit =
        glm::all(glm::lessThan(glm::uvec2(glm::ivec2(i % size, i / size) - corner), glm::uvec2(side)));
    image.texels.emplace_back(glm::u8vec3(is_lit ? 255 : 0), 255);
  }
  add_quad(scene, {0, 1, 0}, {1, 0, 0}, {0, 0, 1}, panel);
  return scene;
}

TEST_CASE("a small spot in an emissive texture lights as a quad of its size would") {
  CHECK(holds_for(4, [] {
    const int side = *rc::gen::element(2, 8, 16);
    const glm::ivec2 corner(glm::vec2(any_share(), any_share()) * 1000.0F);
    const glm::vec2 middle = (glm::vec2(corner) + static_cast<float>(side) / 2) / 512.0F - 1.0F;
    const float distance = glm::length(glm::vec3(middle.x, 1, middle.y));
    const float truth = 1000 * square(static_cast<float>(side) / 512) / std::pow(distance, 3.0F) / (4 * pi);
    for (const Method method : methods)
      RC_ASSERT(std::abs(mean_radiance(light_at(spotted_panel(corner, side), {}, method, 0.02F)).g / truth -
                         1) < 0.06F);
  }));
}

TEST_CASE("so does a spot in an unlit material") {
  Scene scene = spotted_panel(glm::ivec2(508), 8);
  Material& panel = scene.materials.back();
  panel = matte(glm::vec3(1));
  panel.unlit = true;
  panel.base_color_texture = {.image = 0};
  CHECK(mean_radiance(light_at(scene, {}, Method::fast, 0.02F)).g ==
        within(square(8.0F / 512) / (4 * pi), 0.06));
}

TEST_CASE("a triangle's pieces are found from their own points, and hold its light") {
  CHECK(holds_for(20, [] {
    const int side = *rc::gen::inRange(4, 30);
    const Scene scene = spotted_panel(glm::vec2(any_share(), any_share()) * 90.0F, side, 128);
    const Geometry geometry(scene);
    float power = 0;
    for (std::uint32_t triangle = 0; triangle < 2; ++triangle) {
      std::vector<GlowPiece> pieces;
      const Hit hit{0, triangle};
      const GlowMap map(geometry, hit, GlowMap::looks_needed(geometry.mesh_point(hit), scene), pieces);
      for (std::uint32_t i = 0; i < pieces.size(); ++i) {
        RC_ASSERT(map.piece_at(pieces[i].at({0.2F, 0.5F})) == i);
        power += pieces[i].radiance * pieces[i].fraction / 2;
      }
    }
    RC_ASSERT(std::abs(power / (1000 * square(static_cast<float>(side) / 128)) - 1) < 0.15F);
  }));
}

TEST_CASE("a lamp shines through the small bulb that it is shut in, in any unit") {
  for (const double unit : {1.0, 100.0}) {
    Scene scene = under_sky(0);
    add_box(scene, {}, glm::vec3(4), Facing::inward, matte({}));
    add_box(scene, {0, 1, 0}, {0.04F, 0.05F, 0.04F}, Facing::outward, plaster);
    add_light(scene, LightType::point, {0, 1, 0}, LightMode::baked);
    place_level(scene, glm::scale(glm::dmat4(1), glm::dvec3(unit)));
    for (const Method method : methods)
      CHECK(mean_radiance(light_at(scene, {}, method)).g == within(1 / (4 * pi * unit * unit), 0.02));
  }
}

TEST_CASE("a lamp shines through a bulb in a globe") {
  for (const float globe : {0.045F, 0.12F}) {
    Scene scene = under_sky(0);
    add_box(scene, {}, glm::vec3(4), Facing::inward, matte({}));
    for (const float half : {0.04F, globe})
      add_box(scene, {0, 1, 0}, glm::vec3(half), Facing::outward, plaster);
    add_light(scene, LightType::point, {0, 1, 0}, LightMode::baked);
    CHECK(mean_radiance(light_at(scene, {}, Method::fast)).g == within(1 / (4 * pi), 0.02));
  }
}

TEST_CASE("a lamp in a shut closet lights nothing of the hall around it") {
  Scene scene = under_sky(0);
  add_box(scene, {0, 5, 0}, {20, 5, 20}, Facing::inward, plaster);
  add_box(scene, {0, 1, 0}, {0.4F, 0.99F, 0.4F}, Facing::outward, plaster);
  add_light(scene, LightType::point, {0, 1.5, 0}, LightMode::baked);
  CHECK(mean_radiance(light_at(scene, {2, 1, 0}, Method::fast, 0.05F)) == glm::vec3(0));
}

// Half its light lands on the ceiling, which sends it on as one small matte source.
TEST_CASE("a lamp just under a ceiling, or in it, gives all its bounce") {
  for (const float gap : {0.001F, 0.0001F, 0.0F}) {
    Scene scene = under_sky(0);
    add_quad(scene, {0, 2, 0}, {3, 0, 0}, {0, 0, 3}, plaster);
    add_light(scene, LightType::point, {0.1, 2 - gap, 0.2}, LightMode::indirect);
    for (const Method method : methods)
      CHECK(mean_radiance(light_at(scene, {0.1, 0, 0.2}, method, 0.02F)).g ==
            within(2 * 0.5 / 4 / (4 * pi), 0.06));
  }
}

}  // namespace
}  // namespace probekiln::test
