// Each sampler against the density that it claims.
#include <rapidcheck.h>

#include <random>
#include <set>

#include "baker/scene/traced_scene.h"
#include "tests/baker/levels.h"

namespace probekiln::test {
namespace {

constexpr int draws = 200'000;

// Independent numbers, which the chi-square test assumes.
struct Dice {
  std::mt19937 engine{7};
  float next() { return static_cast<float>(engine() >> 8) * 0x1p-24F; }
  glm::vec2 next2() { return {next(), next()}; }
};

// Pearson's statistic, in standard deviations above its mean. Rare bins are pooled.
double misfit(const std::vector<double>& seen, const std::vector<double>& expected) {
  double sum = 0, bins = 0, rare_seen = 0, rare_expected = 0;
  for (std::size_t i = 0; i < seen.size(); ++i) {
    if (expected[i] < 20) {
      rare_seen += seen[i];
      rare_expected += expected[i];
    } else {
      sum += std::pow(seen[i] - expected[i], 2) / expected[i];
      ++bins;
    }
  }
  sum += std::pow(rare_seen - rare_expected, 2) / std::max(rare_expected, 5.0);
  return (sum - bins) / std::sqrt(2 * bins);
}

// `draw` returns a direction, or zero for none. The bins are of equal area about +Y.
double sphere_misfit(const std::function<glm::vec3(Dice&)>& draw,
                     const std::function<float(glm::vec3)>& density) {
  constexpr int bins = 16, fine = bins * 96;
  std::vector<double> seen(bins * bins), expected(bins * bins);
  for (int row = 0; row < fine; ++row) {
    for (int column = 0; column < fine; ++column) {
      const double y = 2 * (row + 0.5) / fine - 1, angle = 2 * pi * ((column + 0.5) / fine - 0.5);
      const double flat = std::sqrt(1 - y * y);
      expected[row * bins / fine * bins + column * bins / fine] +=
          density(glm::dvec3(flat * std::cos(angle), y, flat * std::sin(angle))) * 4 * pi / fine / fine *
          draws;
    }
  }
  Dice dice;
  const auto bin = [](float t) { return std::clamp(static_cast<int>(t * bins), 0, bins - 1); };
  for (int i = 0; i < draws; ++i) {
    const glm::vec3 d = draw(dice);
    if (d != glm::vec3(0)) ++seen[bin((d.y + 1) / 2) * bins + bin(std::atan2(d.z, d.x) / (2 * pi) + 0.5F)];
  }
  return misfit(seen, expected);
}

TEST_CASE("the chi-square test notices a density that is 3% off") {
  CHECK(sphere_misfit([](Dice& dice) { return sample_sphere(dice.next2()); },
                      [](glm::vec3) { return sphere_density * 0.97F; }) > 4);
}

TEST_CASE("sphere and cosine samples follow their densities") {
  CHECK(sphere_misfit([](Dice& dice) { return sample_sphere(dice.next2()); },
                      [](glm::vec3) { return 1 / (4 * pi); }) < 4);
  CHECK(sphere_misfit([](Dice& dice) { return sample_cosine(dice.next2()); },
                      [](glm::vec3 d) { return std::max(d.z, 0.0F) / pi; }) < 4);
}

TEST_CASE("triangle samples are uniform") {
  constexpr int side = 12;
  std::vector<double> seen(side * side), expected;
  for (int i = 0; i < side * side; ++i) {
    const int diagonal = i / side + i % side;
    expected.push_back((diagonal < side - 1 ? 2.0 : diagonal == side - 1 ? 1.0 : 0.0) * draws / side / side);
  }
  Dice dice;
  for (int i = 0; i < draws; ++i) {
    const glm::ivec2 cell = sample_triangle(dice.next2()) * float{side};
    ++seen[cell.y * side + cell.x];
  }
  CHECK(misfit(seen, expected) < 4);
}

TEST_CASE("surface samples follow their density") {
  const glm::vec3 normal = glm::normalize(glm::vec3(0.2F, 0.1F, 1));
  for (const SurfaceMaterial& material : {
           SurfaceMaterial{.base_color = glm::vec3(0.8F), .metallic = 1, .roughness = 0.4F},
           SurfaceMaterial{.base_color = glm::vec3(0.2F),
           .roughness = 0.5F,
           .dielectric_f0 = glm::vec3(0.04F),
           .dielectric_f90 = 1},
           SurfaceMaterial{
               .base_color = glm::vec3(0.5F), .coverage = 0.6F, .clearcoat = 1, .clearcoat_roughness = 0.4F},
       }) {
    for (const glm::vec3 view : {normal, glm::normalize(glm::vec3(1, 0.3F, 0.2F))}) {
      const Bsdf bsdf(material, normal, view);
      const auto draw = [&](Dice& dice) {
        const float choice = dice.next();
        const glm::vec3 light = bsdf.sample(choice, dice.next2());
        return choice >= bsdf.pass_chance() && glm::dot(light, normal) > 0 ? light : glm::vec3(0);
      };
      CHECK(sphere_misfit(draw, [&](glm::vec3 d) { return bsdf.evaluate(d).density; }) < 4);
    }
  }
}

TEST_CASE("sky samples follow their density") {
  Sky sky{{24, 12, {}}, 0.7F};
  Dice texels;
  for (int i = 0; i < 288; ++i)
    sky.radiance.texels.emplace_back(texels.next() + (i % 67 == 40 ? 200 + static_cast<float>(i) : 0));
  const SkyLight light(sky);
  CHECK(sphere_misfit([&](Dice& dice) { return light.sample(dice.next2()).direction; },
                      [&](glm::vec3 d) { return light.density(light.radiance(d)); }) < 4);
}

TEST_CASE("emitter samples follow their density") {
  Scene scene;
  for (int i = 0; i < 7; ++i) {
    const glm::vec3 out = glm::vec3(on_circle(static_cast<float>(i) / 7), 0) * 2.0F;
    add_quad(scene, out, {0, 0, 1.5F}, glm::cross(glm::vec3(0, 0, 0.4F), out),
             matte({}, glm::vec3(static_cast<float>(i + 1))));
  }
  const TracedScene traced(scene);
  const Receiver receiver{traced.geometry.from_world({0.3, 0.2, 0.1}), {0, 0, 0}};
  const auto draw = [&](Dice& dice) {
    const float choice = dice.next();
    const LightSample light = traced.emitters.sample(receiver, choice, dice.next2());
    return light ? light.direction : glm::vec3(0);
  };
  const auto density = [&](glm::vec3 d) {
    const Hit hit = traced.intersector.nearest(Ray{receiver.position, d});
    return hit ? traced.emitters.density(receiver, hit, traced.geometry.surface_point(hit, d)) : 0;
  };
  CHECK(sphere_misfit(draw, density) < 4);
}

TEST_CASE("the light tree picks with the chance that it reports, and can reach every light that shines") {
  CHECK(rc::check([](std::uint32_t seed) {
    Dice dice{std::mt19937(seed)};
    const auto point = [&] { return glm::vec3{dice.next(), dice.next(), dice.next()} * 10.0F; };
    std::vector<LightBounds> lights(*rc::gen::inRange(1, 60));
    for (LightBounds& light : lights) {
      const glm::vec3 p = point();
      light = {{p, p, p}, dice.next() + 0.01, sample_sphere(dice.next2()), 0};
    }
    const LightTree tree(lights);
    const Receiver receiver{point(), sample_sphere(dice.next2())};
    std::vector<double> shares(lights.size());
    for (int i = 0; i < 2000; ++i) {
      const LightTree::Pick pick = tree.pick(receiver, (static_cast<float>(i) + 0.5F) / 2000);
      if (pick.probability > 0) shares[pick.light] += 1.0 / 2000;
    }
    for (std::uint32_t i = 0; i < lights.size(); ++i) {
      const glm::vec3 offset = lights[i].corners[0] - receiver.position;
      const bool shines =
          glm::dot(offset, receiver.normal) > 1e-3F && glm::dot(offset, lights[i].axis) < -1e-3F;
      RC_ASSERT(!shines || tree.probability(receiver, i) > 0);
      RC_ASSERT(std::abs(shares[i] - tree.probability(receiver, i)) < 1e-3);
    }
  }));
}

TEST_CASE("every aligned run of 64 samples fills each stratum once, in every draw") {
  CHECK(rc::check([](std::uint64_t key, std::uint16_t run) {
    const int skipped = *rc::gen::inRange(0, 8), columns = 1 << *rc::gen::inRange(0, 7), rows = 64 / columns;
    std::set<int> cells;
    for (std::uint32_t i = 0; i < 64; ++i) {
      Sampler sampler(key, run * 64U + i);
      for (int k = 0; k < skipped; ++k) sampler.next();
      const glm::ivec2 cell = sampler.next2() * glm::vec2(columns, rows);
      cells.insert(cell.y * columns + cell.x);
    }
    RC_ASSERT(cells.size() == 64U);
  }));
}

}  // namespace
}  // namespace probekiln::test
