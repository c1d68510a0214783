// Fits the baker's choices in among the user's.
#include "pipeline/automatic_placement.h"

#include "baker/placement/automatic_grids.h"
#include "baker/placement/automatic_reflections.h"
#include "scenes/input/unicode.h"

namespace probekiln {
namespace {

Volume volume_of(const GridSpec& grid) {
  return grid.volume();
}
Volume volume_of(const ReflectionSpec& probe) {
  return probe.volume;
}
int& priority_of(GridSpec& grid) {
  return grid.priority;
}
int& priority_of(ReflectionSpec& probe) {
  return probe.volume.priority;
}

// choose(volumes) gives the entries for what the volumes leave.
template <typename Spec, typename Choose>
std::vector<Spec> choose_beside(const std::vector<Spec>& others, Choose choose) {
  std::vector<Volume> volumes;
  std::set<std::string> names;
  int top = 0;
  for (const Spec& other : others) {
    top = std::min(top, volumes.emplace_back(volume_of(other)).priority - 1);
    names.insert(fold_case_and_form(other.name));
  }
  std::vector<Spec> chosen = choose(volumes);
  for (Spec& spec : chosen) {
    priority_of(spec) += top;
    const std::string stem = spec.name;
    for (int copy = 2; !names.insert(fold_case_and_form(spec.name)).second; ++copy)
      spec.name = stem + "-" + std::to_string(copy);
  }
  return chosen;
}

}  // namespace

std::vector<GridSpec> choose_grids(const BakeConfig& config, const TracedScene& level, const Reach& reach,
                                   const Plan& plan, const Progress& progress) {
  return choose_beside(plan.grids, [&](std::span<const Volume> taken) {
    return automatic_grids(level, reach, taken, config.budget.probes, progress);
  });
}

std::vector<ReflectionSpec> choose_reflections(const BakeConfig& config, const TracedScene& level,
                                               const Reach& reach, const Plan& plan,
                                               const Progress& progress) {
  std::vector<ReflectionSpec> chosen = choose_beside(plan.reflections, [&](std::span<const Volume> taken) {
    return automatic_reflections(level, reach, taken, config.budget.reflections, progress);
  });
  for (ReflectionSpec& probe : chosen) probe.cube = config.cube;
  return chosen;
}

}  // namespace probekiln
