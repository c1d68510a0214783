// Chains the steps of a capture, and shares the target noise between them.
#include "baker/cube/capture.h"

#include "baker/cube/shade_texels.h"
#include "baker/cube/small_lights.h"
#include "baker/cube/trace_texels.h"

namespace probekiln {
namespace {

// Fractions of the target, which add in quadrature. The rest is for the noise of the level's cache.
constexpr float soft_noise_fraction = 0.7F, sharp_noise_fraction = 0.65F;

// Of the level's typical light, as for a grid's probes. Such a place is lit through cracks.
constexpr float darkest_fraction = 1.0F / 256;

}  // namespace

Capture capture_cube(const PathTracer& tracer, const ReflectionSpec& spec, const TraceSettings& settings,
                     const Progress& progress) {
  const TracedScene& scene = tracer.scene();
  const int size = spec.cube.resolution;
  const float target = settings.target_texel_noise();
  const std::uint64_t key = hash(hash(settings.seed, spec.position), size);
  const PathVertex eye{{scene.geometry.from_world(spec.position), glm::vec3(0)},
                       small_light_density(size),
                       scene.shown_layers(spec)};
  Capture capture{{capture_small_lights(scene, eye, size, settings, key), {}}};
  if (tracer.is_unbiased()) {
    capture.accuracy = trace_texels(tracer, eye, target, key, capture.cube.image, progress);
    return capture;
  }
  const float least_mean =
      std::max(darkest_fraction * tracer.level()->typical_radiance, tracer.level()->dim_irradiance / pi);
  const SoftLight soft(tracer, eye, size, {soft_noise_fraction * target, least_mean}, hash(key, 1),
                       progress.part(0.6));
  capture.accuracy = shade_texels(Sight(scene, eye, size), soft, {sharp_noise_fraction * target, least_mean},
                                  hash(key, 2), capture.cube.image, progress.part(0.4));
  capture.accuracy.paths += soft.paths();
  return capture;
}

}  // namespace probekiln
