// The mean size of the change over the sphere, so that a darker doorway and a brighter leaf do not cancel.
#include "baker/cube/opened_cubes.h"

#include "baker/math/quantile.h"

namespace probekiln {
namespace {

constexpr struct {
  std::uint32_t samples = 512;
  float matters = 0.25F;  // Times the target.
} noticing;

}  // namespace

std::vector<const OpenDoor*> doors_in_view(std::span<const OpenDoor> doors, const PathTracer& shut,
                                           const BakedCube& cube, const TraceSettings& settings) {
  if (doors.empty()) return {};
  std::vector<float> levels(cube.levels[0].texels.size());
  std::ranges::transform(cube.levels[0].texels, levels.begin(), mean_component);
  const float typical = quantile(std::move(levels), 0.5F);
  const glm::dvec3 position = cube.spec.position;
  const Receiver eye{shut.scene().geometry.from_world(position), glm::vec3(0)};
  const float dim = shut.level() ? shut.level()->dim_irradiance / pi : 0;
  std::vector<const OpenDoor*> seen;
  for (const OpenDoor& door : doors) {
    float change = 0;
    door.sample_rays(shut, eye, hash(settings.seed, position), 0, noticing.samples,
                     [&](glm::vec3, glm::vec3 amount) { change += mean_component(glm::abs(amount)); });
    if (change * sphere_density / static_cast<float>(noticing.samples) >
        noticing.matters * settings.target_error * (typical + dim))
      seen.push_back(&door);
  }
  return seen;
}

}  // namespace probekiln
