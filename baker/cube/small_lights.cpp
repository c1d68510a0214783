// Samples lights from the probe, and adds each sample to the texel that it lies in.
#include "baker/cube/small_lights.h"

#include "baker/cpu/parallel.h"

namespace probekiln {
namespace {

constexpr std::uint32_t run_length = 512, runs_in_batch = 64, batch_size = run_length * runs_in_batch;
constexpr float least_light_fraction = 1.0F / 128;

// A sample that rays would mostly find goes on by Russian roulette, with this weight.
constexpr float least_splat_weight = 1.0F / 16;

// In step with the texels that it covers, until rays take over.
std::uint32_t samples_for(const Lamp& lamp, const PathVertex& previous, const TraceSettings& settings) {
  if (lamp.is_sharp()) return 1;
  const LightSample light = lamp.sample(previous.from, glm::vec2(0.5F));
  const float texels = std::min(previous.density / light.density, 1.0F) / least_light_fraction;
  return std::bit_ceil(static_cast<std::uint32_t>((texels + 2) * 8 / settings.target_texel_noise()));
}

}  // namespace

float small_light_density(int size) {
  return least_light_fraction * static_cast<float>(cube::face_count * size * size) / (4 * pi);
}

CubeImage capture_small_lights(const TracedScene& scene, const PathVertex& previous, int size,
                               const TraceSettings& settings, std::uint64_t key) {
  std::vector<glm::dvec3> sums(cube::texel_index(cube::face_count, 0, 0, size), glm::dvec3(0));
  using Splat = std::pair<std::size_t, glm::vec3>;
  const auto splat = [&](const LightSample& light) {
    return Splat(texel_toward(light.direction, size),
                 light.amount * light.weight_against(previous.density) *
                     scene.transmittance(previous.from.position, light, previous.visible_layers));
  };
  for (const Lamp& lamp : scene.lamps.baked) {
    const std::uint32_t count = samples_for(lamp, previous, settings);
    for (std::uint32_t i = 0; i < count; ++i) {
      const LightSample light = lamp.sample(previous.from, Sampler(key, i).next2());
      if (!light) continue;
      const auto [texel, amount] = splat(light);
      sums[texel] += glm::dvec3(amount) / static_cast<double>(count);
    }
  }

  // Enough that a texel with the least share is under the target noise. A sun's samples are stratified in few
  // texels.
  const float each =
      scene.emitters.empty() ? 4 / settings.target_texel_noise() : 2 / square(settings.target_texel_noise());
  const float wanted = std::min(each / least_light_fraction, 1e8F);
  const bool has_any = (scene.light_kinds() & (lights::sky | lights::emitters)) != 0;
  const std::uint32_t batches = has_any ? static_cast<std::uint32_t>(wanted / batch_size) + 1 : 0;
  for (std::uint32_t batch = 0; batch < batches; ++batch) {
    std::vector<std::vector<Splat>> runs(runs_in_batch);
    parallel_each(runs_in_batch, [&](std::size_t run) {
      for (std::uint32_t i = 0; i < run_length; ++i) {
        Sampler sampler(key, batch * batch_size + static_cast<std::uint32_t>(run) * run_length + i);
        scene.sample_lights(previous.from, lights::sky | lights::emitters, sampler, [&](LightSample light) {
          if (!light || (light.mask & previous.visible_layers.value_or(mask::everything)) == 0) return;
          const float chance = std::min(light.weight_against(previous.density) / least_splat_weight, 1.0F);
          light.amount /= chance;
          if (sampler.aside() < chance) runs[run].push_back(splat(light));
        });
      }
    });
    for (const std::vector<Splat>& run : runs) {
      for (const auto& [texel, amount] : run)
        sums[texel] += glm::dvec3(amount) / (1.0 * batches * batch_size);
    }
  }

  CubeImage image(size);
  const SolidAngles solid_angles(size);
  for (std::size_t i = 0; i < sums.size(); ++i) image.texels[i] = sums[i] / double{solid_angles[i]};
  return image;
}

}  // namespace probekiln
