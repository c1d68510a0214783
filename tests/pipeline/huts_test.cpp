// Small closed spaces under a sky of 1. Walls are black, so the inside is dark.
#include "baker/math/sampler.h"
#include "tests/pipeline/loaded_grid.h"

namespace probekiln::test {
namespace {

constexpr glm::vec3 hut_half(1, 1.1F, 0.9F);

// One mesh, that stands on the ground.
void add_hut(Scene& scene, Facing facing, bool is_double_sided, bool has_base) {
  Scene faces;
  add_box(faces, upward * hut_half.y, hut_half, facing, {});
  add_floor(scene, 0, 1, matte({}));
  scene.materials.back().double_sided = is_double_sided;
  Mesh& mesh = scene.meshes.back() = {.material = scene.meshes.back().material};
  for (std::size_t i = 0; i < faces.meshes.size(); ++i) {
    if (i == 3 && !has_base) continue;
    for (const glm::uvec3& triangle : faces.meshes[i].triangles)
      mesh.triangles.push_back(triangle + static_cast<std::uint32_t>(mesh.positions.size()));
    std::ranges::copy(faces.meshes[i].positions, std::back_inserter(mesh.positions));
  }
}

Scene hut_on_the_ground(Facing facing, bool is_double_sided, bool has_base) {
  Scene scene = under_sky(1);
  add_floor(scene, 0, 30, matte({}));
  add_hut(scene, facing, is_double_sided, has_base);
  return scene;
}

GridSpec any_grid(double spacing) {
  return {.name = "g",
          .origin = (glm::dvec3(any_share(), any_share(), any_share()) - glm::dvec3(3, 1, 3)) * spacing,
          .spacing = glm::dvec3(spacing),
          .counts = {6, 5, 6}};
}

TEST_CASE("a hut of one sheet is dark inside and lit outside, with a probe in it or none") {
  CHECK(holds_for(36, [] {
    const int kind = *rc::gen::element(0, 1, 2, 3);
    const Scene scene =
        hut_on_the_ground(kind == 3 ? Facing::inward : Facing::outward, kind == 1 || kind == 2, kind >= 2);
    const Runtime runtime(scene, any_grid(*rc::gen::element(1.0, 1.6, 2.5, 4.0)));
    int lit_inside = 0, dark_outside = 0;
    for (std::uint32_t i = 0; i < 600; ++i) {
      Sampler sampler(1, i);
      glm::vec3 at = glm::vec3(sampler.next2(), sampler.next()) * 1.98F - 0.99F, out(0);
      const int axis = static_cast<int>(i % 3);
      at[axis] = out[axis] = i % 6 < 3 ? -1 : 1;
      const glm::vec3 place = (at + upward) * hut_half;
      lit_inside += runtime.light(place, -out).g > 0.01F ? 1 : 0;
      dark_outside += out.y >= 0 && runtime.light(place, out).g < 0.3F ? 1 : 0;
    }
    RC_ASSERT(lit_inside <= 2);
    RC_ASSERT(dark_outside <= 2);
  }));
}

TEST_CASE("a sealed cavity between the probes is dark, with walls of any kind") {
  int lit = 0;
  CHECK(holds_for(24, [&] {
    const float half = 0.2F + 0.3F * any_share(), wall = *rc::gen::element(0.02F, 0.1F);
    Material paint = matte({});
    paint.double_sided = *rc::gen::element(false, true);
    Scene scene = under_sky(1);
    add_box(scene, {}, glm::vec3(half), Facing::inward, paint);
    add_box(scene, {}, glm::vec3(half + wall), Facing::outward, paint);
    add_floor(scene, -half - wall, 30, matte({}));
    add_box(scene, {9, 1, 0}, {2, 1.5F, 2}, Facing::inward, paint);
    const Runtime runtime(scene, any_grid(1));
    for (int i = 0; i < 6; ++i) {
      glm::vec3 out(0);
      out[i / 2] = i % 2 ? 1 : -1;
      lit += runtime.light(out * half, -out).g > 0.01F ? 1 : 0;
      RC_ASSERT(out.y < 0 || runtime.light(out * (half + wall), out).g > 0.3F);
    }
  }));
  CHECK(lit <= 2);
}

TEST_CASE("a closed crate as large as a hut is still a solid") {
  const Runtime runtime(
      hut_on_the_ground(Facing::outward, false, true),
      {.name = "g", .origin = {-4, 1.1, -4}, .spacing = glm::dvec3(2), .counts = {5, 3, 5}});
  CHECK(runtime.grid.valid[runtime.grid.spec.number({2, 0, 2})] != 1);
  CHECK(runtime.light(upward, upward).g > 0.5F);
}

}  // namespace
}  // namespace probekiln::test
