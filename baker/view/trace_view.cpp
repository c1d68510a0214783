// Each pixel gathers what a probe on its surface would hold: so not the direct light of indirect lamps.
#include "baker/view/trace_view.h"

#include "baker/paths/path_tracer.h"
#include "baker/work/parallel.h"

namespace probekiln {
namespace {

// Pixels within this many share their samples, where they lie on one plane.
constexpr int blur_radius = 3;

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

glm::vec3 blurred(const View& view, int x, int y, glm::dvec3 eye) {
  const ViewPixel& center = view.pixels[y * view.width + x];
  const double tolerance = 2e-3 * glm::distance(center.position, eye);
  glm::vec3 sum(0);
  float total = 0;
  for (int row = std::max(y - blur_radius, 0); row <= std::min(y + blur_radius, view.height - 1); ++row) {
    for (int column = std::max(x - blur_radius, 0); column <= std::min(x + blur_radius, view.width - 1);
         ++column) {
      const ViewPixel& other = view.pixels[row * view.width + column];
      if (glm::dot(other.normal, center.normal) < 0.95F ||
          std::abs(glm::dot(other.position - center.position, glm::dvec3(center.face_normal))) > tolerance)
        continue;
      const float weight = 1 / static_cast<float>(4 + (row - y) * (row - y) + (column - x) * (column - x));
      sum += other.irradiance * weight;
      total += weight;
    }
  }
  return total > 0 ? sum / total : center.irradiance;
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
  View smooth = view;
  parallel_each(view.height, [&](std::size_t y) {
    for (int x = 0; x < width; ++x)
      smooth.pixels[y * width + x].irradiance = blurred(view, x, static_cast<int>(y), camera.position);
  });
  return smooth;
}

}  // namespace probekiln
