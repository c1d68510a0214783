// Samples lights from the probe, and adds each sample to the texel that it lies in.
#include "baker/cube/small_lights.h"

#include "baker/work/parallel.h"

namespace probekiln {
namespace {

constexpr std::uint32_t run_count = 256, run_length = 1024, sample_count = run_count * run_length;

}  // namespace

float small_light_density(int size) {
  const float texel_solid_angle = 4 * pi / static_cast<float>(cube::face_count * size * size);
  return 1000.0F / sample_count / texel_solid_angle;
}

CubeImage capture_small_lights(const Stage& stage, const Departure& departure, int size, std::uint64_t key) {
  using Splats = std::vector<std::pair<std::size_t, glm::vec3>>;
  const auto splat = [&](const LightSample& light, float weight, Splats& splats) {
    if (!light) return;
    const glm::vec3 passed = stage.transmittance(departure.from.position, light);
    splats.emplace_back(texel_toward(light.direction, size), light.amount * passed * weight);
  };
  std::vector<Splats> runs(run_count + 1);
  for (const Lamp& lamp : stage.lamps.baked()) splat(lamp.sample(departure.from.position), 1, runs.back());
  parallel_each(run_count, [&](std::size_t run) {
    const auto weigh = [&](const LightSample& light) {
      splat(light, power_heuristic(light.density, departure.density) / sample_count, runs[run]);
    };
    for (std::uint32_t i = 0; i < run_length; ++i) {
      Sampler sampler(key, static_cast<std::uint32_t>(run) * run_length + i);
      const glm::vec2 u = sampler.next2();
      if (stage.sky.is_sampled()) weigh(stage.sky.sample(u));
      if (!stage.emitters.empty()) weigh(stage.emitters.sample(departure.from, sampler.next(), u));
    }
  });

  std::vector<glm::dvec3> sums(cube::texel_index(cube::face_count, 0, 0, size), glm::dvec3(0));
  for (const Splats& splats : runs) {
    for (const auto& [texel, amount] : splats) sums[texel] += amount;
  }
  CubeImage image(size);
  const SolidAngles solid_angles(size);
  for (std::size_t i = 0; i < sums.size(); ++i) image.texels[i] = sums[i] / double{solid_angles[i]};
  return image;
}

}  // namespace probekiln
