// Keeps the tracer's headers from the baker's users.
#include "baker/traced_level.h"

#include "baker/placement/automatic_grids.h"
#include "baker/placement/automatic_reflections.h"
#include "baker/space/solids.h"
#include "baker/view/trace_view.h"

namespace probekiln {

TracedLevel::TracedLevel(const Scene& scene) : stage_(std::make_shared<Stage>(scene)) {}

std::vector<GridSpec> TracedLevel::choose_grids(std::span<const Volume> taken, std::uint32_t budget,
                                                const Progress& progress) const {
  const std::optional<LevelShape> shape = measure_level(*stage_, taken);
  return shape ? automatic_grids(*stage_, *shape, budget, progress) : std::vector<GridSpec>();
}

// The whole level is measured, so that listing one room does not move the probes of the others.
std::vector<ReflectionSpec> TracedLevel::choose_reflections(std::span<const Volume> taken,
                                                            std::uint32_t budget,
                                                            const Progress& progress) const {
  const std::optional<LevelShape> shape = measure_level(*stage_, {});
  return shape ? automatic_reflections(*stage_, *shape, taken, budget, progress)
               : std::vector<ReflectionSpec>();
}

bool TracedLevel::is_buried(const ReflectionSpec& probe) const {
  const glm::vec3 point = stage_->geometry.from_world(probe.position);
  const glm::vec3 half = probe.volume.box.half_size;
  const float scale = std::min({half.x, half.y, half.z}) / 2;
  return touched_face(*stage_, point, scale / 1000) || Surroundings(*stage_, point).is_buried(scale);
}

View TracedLevel::view(const Camera& camera, int width, std::uint32_t samples,
                       const Progress& progress) const {
  return trace_view(*stage_, camera, width, samples, progress);
}

}  // namespace probekiln
