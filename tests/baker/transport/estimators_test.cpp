// What makes paths faster must add no bias.
#include "baker/solver/solve_level.h"
#include "baker/transport/guide.h"
#include "tests/baker/levels.h"

namespace probekiln::test {
namespace {

TEST_CASE("guided samples integrate without bias, whatever the guide has learned") {
  CHECK(rc::check([](const std::vector<std::pair<std::uint8_t, std::uint16_t>>& lessons) {
    Guide guide;
    for (const auto& [bin, radiance] : lessons) {
      for (int i = 0; i < 20; ++i) guide.learn({{}, 1, bin % 128}, radiance);
    }
    const Guide::Warp warp = guide.warp();
    double sum = 0;
    for (std::uint32_t i = 0; i < 16384; ++i) {
      const Guide::Draw draw = warp.draw(Sampler(3, i).next2());
      sum += draw.weight * 6 * draw.u.x * draw.u.y * draw.u.y / 16384;
    }
    RC_ASSERT(std::abs(sum - 1) < 0.01);
  }));
}

TEST_CASE("a guide that has seen only even light adds no noise, however few its rays") {
  CHECK(rc::check([](std::uint64_t key, std::uint8_t rays) {
    Guide guide;
    for (std::uint32_t i = 0; i < rays; ++i) guide.learn(Guide().warp().draw(Sampler(key, i).next2()), 3);
    const Guide::Warp warp = guide.warp();
    for (std::uint32_t i = 0; i < 64; ++i)
      RC_ASSERT(std::abs(warp.draw(Sampler(1, i).next2()).weight - 1) < 1e-3F);
  }));
}

TEST_CASE("a guide's density is that of its draws") {
  CHECK(rc::check([] {
    Guide guide;
    for (std::uint32_t i = 0; i < 512; ++i) {
      const Guide::Draw draw = Guide().warp().draw(Sampler(1, i).next2());
      guide.learn(draw, 1 + 50 * square(draw.u.x * draw.u.y));
    }
    const Guide::Warp warp = guide.warp();
    const auto key = *rc::gen::arbitrary<std::uint64_t>();
    int agreeing = 0;  // A draw on the edge of a bin may be found in the next.
    for (std::uint32_t i = 0; i < 64; ++i) {
      const Guide::Draw draw = warp.draw(Sampler(key, i).next2());
      agreeing += std::abs(warp.density(sample_cosine(draw.u)) * draw.weight - 1) < 1e-3F ? 1 : 0;
    }
    RC_ASSERT(agreeing >= 62);
  }));
}

TEST_CASE("a pale furnace holds what the closed form says, and a metal one what the reference does") {
  Material metal;
  metal.base_color = glm::vec4(0.5F, 0.5F, 0.5F, 1);
  metal.emission = glm::vec3(1);
  metal.roughness = 0.6F;
  for (const Material& wall : {matte(glm::vec3(0.9F), glm::vec3(1)), metal}) {
    Scene scene = under_sky(0);
    add_box(scene, {}, glm::vec3(1), Facing::inward, wall);
    const float found = mean_radiance(light_at(scene, {}, Method::fast, 0.02F)).r;
    CHECK(found == within(wall.metallic > 0 ? mean_radiance(light_at(scene, {}, Method::reference, 0.003F)).r
                                            : 1 / (1 - 0.9),
                          0.02));
  }
}

}  // namespace
}  // namespace probekiln::test
