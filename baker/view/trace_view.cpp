// Each pixel gathers what a probe on its surface would hold: so not the direct light of indirect lamps.
#include "baker/view/trace_view.h"

#include "baker/paths/path_tracer.h"
#include "baker/work/parallel.h"

namespace probekiln {
namespace {

// Pixels on one plane share their samples, over wider and wider steps while their noise is above this.
constexpr float tolerated_noise = 0.02F;
constexpr int widest_step = 16;

// `at` runs from 0 to 1 across and down. A perspective view is 90 degrees wide.
glm::vec3 direction_at(const Camera& camera, glm::vec2 at) {
  if (!camera.target) return panorama_direction(at.x, std::cos(pi * at.y));
  const glm::vec3 ahead = glm::normalize(*camera.target - camera.position);
  const Frame frame(ahead, std::abs(ahead.y) > 0.999F ? 2 : 1);
  return glm::normalize(frame.to_world({0.5F - at.y, 2 * at.x - 1, 1}));
}

glm::vec3 sample_irradiance(const PathTracer& tracer, glm::vec3 origin, glm::vec3 normal, Sampler sampler) {
  const Stage& stage = tracer.stage();
  const Receiver probe{origin, glm::vec3(0)};
  const glm::vec3 local = sample_cosine(sampler.next2());
  glm::vec3 sum(0);
  const auto add = [&](const LightSample& light) {
    const float cosine = glm::dot(light.direction, normal);
    if (!light || cosine <= 0) return;
    sum += light.amount * (cosine * light.weight_against(cosine_density(cosine))) *
           stage.transmittance(origin, light);
  };
  stage.sample_lights(probe, lights::sky | lights::emitters, sampler, add);
  for (const LampGroup& group : stage.lamps.baked_soft) add(group.sample(probe, sampler));
  if (const std::size_t count = stage.lamps.baked.size(); count > 0) {
    const Lamp& lamp =
        stage.lamps.baked[static_cast<std::size_t>(double{sampler.next()} * static_cast<double>(count))];
    LightSample light = lamp.is_sharp() ? lamp.sample(probe, {}) : LightSample{};
    light.amount *= static_cast<float>(count);
    add(light);
  }
  const Ray ray{origin, Frame(normal).to_world(local)};
  return sum + pi * tracer.radiance(ray, stage.intersector.nearest(ray),
                                    {probe, cosine_density(std::max(local.z, 1e-6F))}, sampler);
}

// One pass of an a-trous filter.
glm::vec3 smoothed(const View& view, int x, int y, int step, glm::dvec3 eye) {
  const ViewPixel& center = view.pixels[y * view.width + x];
  const double tolerance = 2e-3 * glm::distance(center.position, eye);
  glm::vec3 sum(0);
  float total = 0, bends = 0, pairs = 0;
  const auto tap = [&](int across, int down) -> const ViewPixel* {
    const int column = x + across * step, row = y + down * step;
    if (column < 0 || column >= view.width || row < 0 || row >= view.height) return nullptr;
    const ViewPixel& other = view.pixels[row * view.width + column];
    const double off_plane =
        std::abs(glm::dot(other.position - center.position, glm::dvec3(center.face_normal)));
    return glm::dot(other.normal, center.normal) > 0.9F && off_plane < tolerance * step ? &other : nullptr;
  };
  for (int i = 0; i < 25; ++i) {
    const int across = i % 5 - 2, down = i / 5 - 2;
    const ViewPixel *other = tap(across, down), *opposite = tap(-across, -down);
    if (!other) continue;
    const float weight = 1 / static_cast<float>(2 + across * across + down * down);
    sum += other->irradiance * weight;
    total += weight;
    if (!opposite || other == &center) continue;
    // An even slope is not noise.
    bends += square(mean_component((other->irradiance + opposite->irradiance) / 2.0F - center.irradiance));
    ++pairs;
  }
  if (total == 0) return center.irradiance;
  const float allowed = tolerated_noise * static_cast<float>(step) * mean_component(sum) / total;
  const float noise = pairs > 0 ? bends / pairs : infinity;
  return glm::mix(center.irradiance, sum / total, noise > 0 ? 1 / (1 + square(allowed) / noise) : 0);
}

}  // namespace

View trace_view(const Stage& stage, const Camera& camera, int width, std::uint32_t samples,
                const Progress& progress) {
  View view{width, width / 2, std::vector<ViewPixel>(static_cast<std::size_t>(width) * (width / 2))};
  const PathTracer tracer(stage);
  const glm::vec3 eye = stage.geometry.from_world(camera.position);
  parallel_each(view.pixels.size(), [&](std::size_t i) {
    if (i % width == 0) progress.advance(1.0 / view.height);
    const glm::vec2 at =
        (glm::vec2(glm::u64vec2(i % width, i / width)) + 0.5F) / glm::vec2(width, view.height);
    const Ray ray{eye, direction_at(camera, at), infinity, mask::solid};
    const Hit hit = stage.intersector.nearest(ray);
    ViewPixel& pixel = view.pixels[i];
    if (!hit) {
      pixel.irradiance = pi * stage.sky.radiance(ray.direction);
      return;
    }
    const SurfacePoint surface = stage.geometry.surface_point(hit, ray.direction);
    pixel = {true, stage.geometry.to_world(surface.position), surface.normal,
             stage.geometry.shading_normal(hit, surface, ray.direction)};
    for (std::uint32_t k = 0; k < samples; ++k)
      pixel.irradiance += sample_irradiance(tracer, surface.above(), pixel.normal, {hash(0, i), k});
    pixel.irradiance /= static_cast<float>(samples);
  });
  for (int step = 1; step <= widest_step; step *= 2) {
    const View noisy = view;
    parallel_each(view.height, [&](std::size_t y) {
      for (int x = 0; x < width; ++x)
        view.pixels[y * width + x].irradiance =
            smoothed(noisy, x, static_cast<int>(y), step, camera.position);
    });
  }
  return view;
}

}  // namespace probekiln
