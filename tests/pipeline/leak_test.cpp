// From a level to the runtime's irradiance: nothing crosses a wall, and solids darken nothing.
//
// Walls are black, and those of a lit room glow with a radiance of 1. So the irradiance is pi everywhere in a
// lit room and 0 in a dark one, whatever the probes' places. Outside, the sky is brighter than either.
#include <numeric>

#include "baker/math/sampler.h"
#include "baker/scene/solids.h"
#include "tests/pipeline/loaded_grid.h"

namespace probekiln::test {
namespace {

constexpr glm::vec3 room_half(2, 1.4F, 1.8F);

struct TwoRooms {
  float wall = 0.1F;  // 0 for one sheet.
  double degrees = 0;
  glm::dvec3 offset{0}, grid_shift{0.3};
  bool relocate = true;

  [[nodiscard]] glm::vec3 center(float side) const { return {side * (room_half.x + wall / 2), 0, 0}; }

  [[nodiscard]] Scene scene() const {
    Scene scene = under_sky(4);
    add_box(scene, center(-1), room_half, Facing::inward, matte({}, glm::vec3(1)));
    add_box(scene, center(1), room_half, Facing::inward, matte({}));
    if (wall == 0) {
      scene.instances.erase(scene.instances.begin() + 7);
    } else {
      add_box(scene, {}, room_half + glm::vec3(room_half.x + wall / 2, 0, 0) + wall, Facing::outward,
              matte({}));
    }
    transform_scene(scene, degrees, offset);
    return scene;
  }

  // The mean and the 99th percentile of the error, over the surfaces of both rooms.
  [[nodiscard]] std::pair<float, float> errors() const {
    const Scene level = scene();
    const Runtime runtime(level, {.name = "g",
                                  .origin = offset - glm::dvec3(6, 3, 6) + grid_shift,
                                  .counts = {12, 6, 12},
                                  .relocate = relocate});
    const glm::dmat4 place = level.instances[0].transform;
    std::vector<float> found;
    for (std::uint32_t i = 0; i < 6000; ++i) {
      Sampler sampler(i % 12, i / 12);
      const int axis = static_cast<int>(i % 3);
      const float face = i % 6 < 3 ? -1 : 1, side = i % 12 < 6 ? -1 : 1;
      glm::vec3 at = (glm::vec3(sampler.next2(), sampler.next()) * 1.996F - 0.998F), normal(0);
      at[axis] = face;
      normal[axis] = -face;
      const float light =
          runtime.light(place * glm::dvec4(center(side) + at * room_half, 1), place * glm::dvec4(normal, 0))
              .g;
      found.push_back(std::abs(light - (side < 0 ? 1.0F : 0.0F)));
    }
    std::ranges::sort(found);
    return {std::reduce(found.begin(), found.end()) / static_cast<float>(found.size()),
            found[found.size() * 99 / 100]};
  }

  [[nodiscard]] bool is_tight() const {
    const auto [mean, high] = errors();
    if (mean <= 0.0005F && high <= 0.005F) return true;
    MESSAGE("wall ", wall, ", turned ", degrees, ": mean ", mean, ", 99th percentile ", high);
    return false;
  }
};

TEST_CASE("no light crosses a wall: turned, of one sheet, with probes in it, or far from the origin") {
  CHECK(TwoRooms{}.is_tight());
  CHECK(TwoRooms{.degrees = 31}.is_tight());
  CHECK(TwoRooms{.wall = 0}.is_tight());
  CHECK(TwoRooms{.wall = 0, .grid_shift = {0, 0.6, 0.2}}.is_tight());
  CHECK(TwoRooms{.wall = 0.3F, .grid_shift = {0, 0.5, 0}}.is_tight());
  CHECK(TwoRooms{.wall = 0.3F, .grid_shift = {0, 0.5, 0}, .relocate = false}.is_tight());
  CHECK(TwoRooms{.degrees = 12, .offset = {5000, 300, -4000}}.is_tight());
}

TEST_CASE("no light crosses a wall, however the grid lies") {
  CHECK(holds_for(20, [] {
    const TwoRooms rooms{.wall = *rc::gen::element(0.0F, 0.02F, 0.1F, 0.4F),
                         .degrees = 90 * any_share(),
                         .grid_shift = {any_share(), any_share(), any_share()}};
    RC_ASSERT(rooms.is_tight());
  }));
}

// What a lantern adds to the floor's light, over what it would add in the open.
class Lantern {
 public:
  Lantern(const Scene& scene, const GridSpec& spec, glm::vec3 position)
      : bake_(load_grid(scene, bake(scene, spec, {Method::fast, 0.3F}))), position_(position) {
    const pk_light_desc light{
        sizeof light, PK_LIGHT_AMBIENT, {position.x, position.y, position.z}, {1, 1, 1}, range};
    const pk_frame frame{sizeof frame, PK_SETTLE};
    pk_set_add_bake(set_.get(), bake_.get(), nullptr, nullptr);
    pk_set_add_light(set_.get(), &light, nullptr);
    pk_set_update(set_.get(), &frame);
  }

  [[nodiscard]] float share_at(glm::vec3 point) const {
    return pk_set_irradiance(set_.get(), {point.x, point.y, point.z}, {0, 1, 0}).g /
           (pi * square(1 - square(glm::distance(point, position_) / range)));
  }

 private:
  static constexpr float range = 12;
  pk::Bake bake_;
  pk::Set set_ = pk::make_set();
  glm::vec3 position_;
};

TEST_CASE("a moving light fills its own room, and none of it crosses a wall") {
  CHECK(holds_for(16, [] {
    const TwoRooms rooms{.wall = *rc::gen::element(0.0F, 0.1F, 0.4F), .degrees = 90 * any_share()};
    Scene scene = rooms.scene();
    scene.sky = under_sky(0).sky;
    for (Material& material : scene.materials) material = matte({});
    const auto in_room = [&](float side, glm::vec3 at) {
      return glm::vec3(scene.instances[0].transform * glm::dvec4(rooms.center(side) + at * room_half, 1));
    };
    const glm::vec3 spot = glm::vec3(any_share(), any_share(), any_share()) * 1.8F - 0.9F;
    const glm::dvec3 origin = glm::dvec3(any_share(), any_share(), any_share()) - glm::dvec3(6, 3, 6);
    const Lantern lantern(scene, {.name = "g", .origin = origin, .counts = {12, 6, 12}}, in_room(-1, spot));
    int leaks = 0, losses = 0;
    for (std::uint32_t i = 0; i < 200; ++i) {
      const glm::vec2 at = Sampler(1, i).next2() * 1.98F - 0.99F;
      leaks += lantern.share_at(in_room(1, {at.x, -1, at.y})) > 0.01F ? 1 : 0;
      losses += lantern.share_at(in_room(-1, {at.x, -1, at.y})) < 0.8F ? 1 : 0;
    }
    RC_ASSERT(leaks == 0);
    RC_ASSERT(losses <= 2);
  }));
}

TEST_CASE("a moving light shines through a doorway, and not beside it") {
  Scene scene = under_sky(0);
  add_box(scene, {}, {4, 1.4F, 4}, Facing::inward, matte({}));
  for (const float z : {-2.4F, 2.4F})
    add_box(scene, {0, 0, z}, {0.06F, 1.4F, 1.6F}, Facing::outward, matte({}));
  const Lantern lantern(
      scene, {.name = "g", .origin = {-3.8, -1.2, -3.7}, .spacing = glm::dvec3(0.5), .counts = {16, 6, 16}},
      {-3, 0, 0});
  CHECK(lantern.share_at({2, -1.4F, 0}) == within(1, 0.1));
  CHECK(lantern.share_at({1, -1.4F, 3}) < 0.01F);
}

TEST_CASE("a solid around a lattice point darkens nothing outside it") {
  for (const float half : {0.2F, 0.7F, 1.6F}) {
    Scene scene = under_sky(1);
    add_box(scene, {}, glm::vec3(half), Facing::outward, matte({}, glm::vec3(1)));
    const Runtime runtime(scene, {.name = "g", .origin = glm::dvec3(-3), .counts = glm::ivec3(7)});
    // The middle probe is moved out of the small one, and filled in for the others.
    CHECK(runtime.grid.valid[runtime.grid.spec.number(glm::ivec3(3))] == (half < 0.5F ? 2 : 0));
    for (std::uint32_t i = 0; i < 500; ++i) {
      const glm::vec3 direction = sample_sphere(Sampler(1, i).next2());
      const float reach = half / max_component(glm::abs(direction));
      // Inside it too, from the probes that were filled in.
      for (const float share : {0.3F, 1.0F, 1.3F})
        REQUIRE(runtime.light(direction * reach * share, direction).r == within(1, 0.03));
    }
  }
}

TEST_CASE("probes on faces, edges and corners of a grey level stay grey and finite") {
  for (const bool relocate : {true, false}) {
    Scene scene = under_sky(1);
    add_floor(scene, 0, 2, matte(glm::vec3(0.5F)));
    add_box(scene, {0, 1, 0}, glm::vec3(1), Facing::outward, matte(glm::vec3(0.5F)));
    add_quad(scene, {2, 1, 0}, {0, 1, 0}, {0, 0, 0}, matte(glm::vec3(0.5F)));
    const Runtime runtime(scene,
                          {.name = "g", .origin = {-2, 0, -2}, .counts = {5, 4, 5}, .relocate = relocate});
    for (const RadianceSh& probe : runtime.grid.probes) {
      for (const glm::vec3& c : probe.coefficients) REQUIRE((std::isfinite(c.r) && c.r == c.g && c.g == c.b));
    }
    CHECK(runtime.light({0, 2, 0}, {0, 1, 0}).r == within(1, 0.1));
  }
}

TEST_CASE("light changes smoothly through a doorway") {
  for (const float half_wall : {0.0F, 0.06F}) {
    Scene scene = under_sky(0);
    add_box(scene, {}, {4, 1.4F, 2}, Facing::inward, matte(glm::vec3(0.5F)));
    add_quad(scene, {-2, 1.39F, 0}, {1, 0, 0}, {0, 0, 1}, matte({}, glm::vec3(5)));
    for (const auto& [center, half] : {std::pair(glm::vec3(0, 0, -1.25F), glm::vec3(half_wall, 1.4F, 0.75F)),
                                       {{0, 0, 1.25F}, {half_wall, 1.4F, 0.75F}},
                                       {{0, 1.05F, 0}, {half_wall, 0.35F, 0.5F}}}) {
      half_wall > 0 ? add_box(scene, center, half, Facing::outward, matte(glm::vec3(0.5F)))
                    : add_quad(scene, center, {0, half.y, 0}, {0, 0, half.z}, matte(glm::vec3(0.5F)));
    }
    const Runtime runtime(scene, {.name = "g", .origin = {-3.6, -0.9, -1.3}, .counts = {8, 3, 4}});
    for (const float z : {-0.3F, 0.0F, 0.3F}) {
      const auto floor_at = [&](int centimetres) {
        return runtime.light({static_cast<float>(centimetres) / 100, -1.4F, z}, {0, 1, 0}).r;
      };
      // No centimetre takes more than a twentieth of the whole change.
      for (int x = -100; x < 100; ++x)
        REQUIRE(std::abs(floor_at(x + 1) - floor_at(x)) < (floor_at(-100) - floor_at(100)) / 20);
    }
  }
}

// A sheet from floor to ceiling, across the room, that waves between x = 0 and `depth`. It glows toward -x.
void add_curtain(Scene& scene, float phase, float depth = 0.2F, float wavelength = 0.45F) {
  constexpr int strips = 120;
  const auto hem = [&](int i) {
    const float z = room_half.z * (2 * static_cast<float>(i) / strips - 1);
    return glm::vec3(depth / 2 * (1 + std::sin(2 * pi * (z / wavelength + phase))), 0, z);
  };
  for (int i = 0; i < strips; ++i) {
    const glm::vec3 center = (hem(i) + hem(i + 1)) / 2.0F, along = (hem(i + 1) - hem(i)) * 0.5001F;
    add_quad(scene, center, along, {0, room_half.y, 0}, matte({}, glm::vec3(1)));
  }
}

TEST_CASE("little light crosses a folded curtain, even with probes in its folds") {
  // Of the floor within a cell of the folds: the share of the dark side that is lit, and the reverse.
  constexpr int cases = 80, points = 500;
  float leaked = 0, lost = 0;
  int tried = 0;
  CHECK(holds_for(cases, [&] {
    Scene scene = TwoRooms{.wall = 0}.scene();
    scene.instances.erase(scene.instances.begin());
    add_curtain(scene, any_share());
    const glm::dvec3 origin{0.2 * any_share() - 4, any_share() - 2.4, any_share() - 2.8};
    // Every fifth is by the default method, which is slower for so few probes.
    const Runtime runtime(scene, {.name = "g", .origin = origin, .counts = {9, 5, 6}},
                          tried++ % 5 ? Method::reference : Method::fast);
    for (std::uint32_t i = 0; i < points; ++i) {
      const glm::vec2 at = Sampler(3, i).next2();
      const auto floor_at = [&](float x) {
        return runtime.light({x, -room_half.y, 3.4F * at.y - 1.7F}, {0, 1, 0}).g;
      };
      leaked += floor_at(0.25F + 0.8F * at.x) > 0.02F ? 1.0F / (cases * points) : 0;
      lost += floor_at(-0.05F - 0.8F * at.x) < 0.7F ? 1.0F / (cases * points) : 0;
    }
  }));
  CHECK(leaked < 0.001F);
  CHECK(lost < 0.001F);
}

TEST_CASE("each side of a curtain has its own light, to the bottom of its folds") {
  constexpr int cases = 16, points = 1000;
  float leaked = 0, lost = 0;
  CHECK(holds_for(cases, [&] {
    Scene scene = TwoRooms{.wall = 0}.scene();
    scene.instances.erase(scene.instances.begin());
    const float phase = any_share(), depth = 0.1F + 0.2F * any_share(),
                wavelength = 0.35F + 0.4F * any_share();
    add_curtain(scene, phase, depth, wavelength);
    const glm::dvec3 origin{any_share() - 4, any_share() - 2.4, any_share() - 2.8};
    const Runtime runtime(scene, {.name = "g", .origin = origin, .counts = {9, 5, 6}});
    const TracedScene traced(scene);
    for (std::uint32_t i = 0; i < points; ++i) {
      const glm::vec2 at = (Sampler(3, i).next2() * 1.96F - 0.98F) * glm::vec2(room_half.y, room_half.z);
      const SurfacePoint front =
          first_contact(traced, traced.geometry.from_world({-1, at}), {1, 0, 0}).value().surface;
      const glm::vec3 place = traced.geometry.to_world(front.position);
      leaked += runtime.light(place, -front.normal).g > 0.02F ? 1.0F / (cases * points) : 0;
      lost += runtime.light(place, front.normal).g < 0.7F ? 1.0F / (cases * points) : 0;
    }
  }));
  CHECK(leaked < 0.015F);
  CHECK(lost < 0.002F);
}

TEST_CASE("something that faces a thin wall from close by has the light of its own side") {
  CHECK(holds_for(24, [] {
    const TwoRooms rooms{.wall = *rc::gen::element(0.0F, 0.02F, 0.06F)};
    // In half of the cases a plane of the lattice is just beyond the wall.
    const double shift = *rc::gen::element(0.1, 1.0) * (any_share() - 0.5);
    const Runtime runtime(
        rooms.scene(),
        {.name = "g", .origin = {shift - 5, any_share() - 2.5, any_share() - 3}, .counts = {11, 6, 7}});
    int wrong = 0;
    for (std::uint32_t i = 0; i < 400; ++i) {
      Sampler sampler(1, i);
      const float side = i % 2 ? -1 : 1, gap = 0.025F + 0.08F * sampler.next();
      const glm::vec3 place(side * (rooms.wall / 2 + gap), (sampler.next2() - 0.5F) * 2.4F);
      wrong += std::abs(runtime.light(place, {-side, 0, 0}).g - (side < 0 ? 1.0F : 0.0F)) > 0.02F ? 1 : 0;
    }
    RC_ASSERT(wrong <= 4);
  }));
}

// A closed shell of one sheet: a ball, or a tower with flat ends.
void add_round_shell(Scene& scene, float radius, bool is_ball) {
  constexpr std::uint32_t around = 48, rings = 24;
  add_floor(scene, 0, 1, matte({}));
  Mesh& mesh = scene.meshes.back() = {.material = scene.meshes.back().material};
  scene.materials.back().double_sided = true;
  for (std::uint32_t i = 0; i < around * (rings + 1); ++i) {
    const std::uint32_t ring = i / around, next = ring * around + (i + 1) % around;
    const float turn = static_cast<float>(i % around) / around, tilt = pi * static_cast<float>(ring) / rings;
    const float out = ring % rings == 0 ? 0 : is_ball ? std::sin(tilt) : 1;
    mesh.positions.push_back((panorama_direction(turn, 0) * out + upward * std::cos(tilt)) * radius);
    if (ring < rings)
      mesh.triangles.insert(mesh.triangles.end(), {{i, next, i + around}, {next, next + around, i + around}});
  }
}

TEST_CASE("a thousandth of the daylight reaches little of the inside of a tower or a dome of one sheet") {
  constexpr int cases = 12, points = 2000;
  float lit = 0;
  CHECK(holds_for(cases, [&] {
    Scene scene = under_sky(1);
    const float radius = 1.1F + 1.5F * any_share();
    add_round_shell(scene, radius, *rc::gen::element(false, true));
    add_floor(scene, -0.6F * radius, 8, matte({}));
    const glm::dvec3 origin = glm::dvec3(any_share(), any_share(), any_share()) - 4.0;
    const Runtime runtime(scene, {.name = "g", .origin = origin, .counts = glm::ivec3(8)});
    const TracedScene traced(scene);
    for (std::uint32_t i = 0; i < points; ++i) {
      const SurfacePoint inside =
          first_contact(traced, traced.geometry.from_world({}), sample_sphere(Sampler(1, i).next2()))
              .value()
              .surface;
      lit += runtime.light(traced.geometry.to_world(inside.position), inside.normal).g > 0.001F
                 ? 1.0F / (cases * points)
                 : 0;
    }
  }));

  CHECK(lit < 0.003F);
}

TEST_CASE("a floor that runs a little past an outer wall gets no daylight") {
  CHECK(holds_for(8, [] {
    Scene scene = under_sky(4);
    add_box(scene, {}, room_half, Facing::inward, matte({}));
    const glm::dvec3 origin =
        0.2 + 0.6 * glm::dvec3(any_share(), any_share(), any_share()) - (glm::dvec3(room_half) + 1.0);
    const Runtime runtime(scene, {.name = "g", .origin = origin, .counts = {6, 5, 6}});
    for (int z = -15; z <= 15; ++z) {
      const auto floor_at = [&](float past) {
        return runtime.light({room_half.x + past, -1, static_cast<float>(z) / 10}, {0, 1, 0}).g;
      };
      RC_ASSERT(floor_at(0.005F) < 0.01F);
      RC_ASSERT(floor_at(0.1F) > 1);
    }
  }));
}

TEST_CASE("the ground is lit right up to the wall of a dark hut of one sheet") {
  CHECK(holds_for(8, [] {
    Scene scene = under_sky(1);
    add_box(scene, {}, room_half, Facing::outward, matte({}));
    add_quad(scene, {0, -1, 0}, {0, 0, 30}, {30, 0, 0}, matte({}));
    const glm::dvec3 shift{any_share(), any_share(), any_share()};
    const Runtime runtime(
        scene,
        {.name = "g", .origin = 0.2 + 0.6 * shift - (glm::dvec3(room_half) + 1.0), .counts = {7, 5, 6}});
    // The wall hides no more than half of the sky.
    for (int z = -15; z <= 15; ++z)
      RC_ASSERT(runtime.light({room_half.x + 0.002F, -1, static_cast<float>(z) / 10}, {0, 1, 0}).g > 0.4F);
  }));
}

TEST_CASE("a buried probe does not leave by a dark slit") {
  // A sofa stands 0.2 from the wall. The probe is in it, nearer its back than its front.
  Scene scene = under_sky(1);
  add_quad(scene, {-0.4F, 0, 0}, {0, 9, 0}, {0, 0, 9}, matte({}));
  add_box(scene, {0.1F, 0, 0}, {0.3F, 0.7F, 0.7F}, Facing::outward, matte({}));
  const BakedGrid grid = bake(scene, {.name = "g", .dering = false}, {Method::reference, 0.02F});
  CHECK(grid.valid[0] == 2);
  CHECK(grid.probes[0].irradiance({1, 0, 0}).r == within(pi, 0.05));
}

TEST_CASE("the inside of a double-sided cushion in its cover is not a room") {
  Scene scene = under_sky(1);
  Material cloth = matte({});
  cloth.double_sided = true;
  for (const float half : {0.25F, 0.3F}) add_box(scene, {}, glm::vec3(half), Facing::outward, cloth);
  CHECK(bake(scene, {.name = "g", .relocate = false}, {Method::reference, 0.1F}).buried == 1);
}

TEST_CASE("a passage between two rows of probes falls back on those that see it") {
  Scene scene = under_sky(0);
  const Material glowing = matte({}, glm::vec3(1));
  add_box(scene, {}, {3, 1, 2}, Facing::inward, glowing);
  for (const float side : {-1.0F, 1.0F})
    add_box(scene, {1.7F, 0, side * 1.1F}, {1.3F, 1, 0.9F}, Facing::outward, glowing);
  const Runtime runtime(scene,
                        {.name = "g", .origin = {-2.9, -1.5, -1.5}, .counts = {7, 4, 4}, .relocate = false});
  for (int x = 5; x < 30; ++x)
    CHECK(runtime.light({static_cast<float>(x) / 10, -1, 0}, {0, 1, 0}).r == within(1, 0.03));
}

}  // namespace
}  // namespace probekiln::test
