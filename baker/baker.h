// The baker's front door: a scene and settings in, lighting out.
#pragma once

#include <memory>
#include <span>

#include "baker/model/progress.h"
#include "baker/model/results.h"
#include "baker/traced_level.h"

namespace probekiln {

// Each result depends only on the scene, the settings and its own description. Work runs on the current TBB
// arena.
class Baker {
 public:
  // The scene must outlive this.
  Baker(const Scene& scene, const TraceSettings& settings, const Progress& progress = {});

  // With `only_grids` it may skip work that only reflection probes need.
  Baker(const TracedLevel& level, const TraceSettings& settings, const Progress& progress = {},
        bool only_grids = false);
  Baker(const Baker&) = delete;
  Baker& operator=(const Baker&) = delete;
  ~Baker();

  [[nodiscard]] std::vector<BakedGrid> bake_grids(std::span<const GridSpec> specs,
                                                  const Progress& progress = {}) const;
  [[nodiscard]] BakedCube bake_reflection(const ReflectionSpec& spec, const Progress& progress = {}) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

BakedCube bake_sky(const Sky& sky, const CubeSettings& settings, const Progress& progress = {});

}  // namespace probekiln
