// A level that rays can be sent through, and what can be learned of it without solving its light.
#pragma once

#include <memory>
#include <span>

#include "baker/model/progress.h"
#include "baker/model/settings.h"
#include "baker/model/view.h"
#include "scenes/model/scene.h"

namespace probekiln {

class Stage;

// Copies share one level. The scene must outlive them all.
class TracedLevel {
 public:
  explicit TracedLevel(const Scene& scene);

  [[nodiscard]] const Stage& stage() const { return *stage_; }

  // For what `taken` leaves. Priorities are from 0 down, and names may repeat.
  [[nodiscard]] std::vector<GridSpec> choose_grids(std::span<const Volume> taken, std::uint32_t budget,
                                                   const Progress& progress = {}) const;
  [[nodiscard]] std::vector<ReflectionSpec> choose_reflections(std::span<const Volume> taken,
                                                               std::uint32_t budget,
                                                               const Progress& progress = {}) const;

  [[nodiscard]] bool is_buried(const ReflectionSpec& probe) const;

  [[nodiscard]] View view(const Camera& camera, int width, std::uint32_t samples,
                          const Progress& progress = {}) const;

 private:
  std::shared_ptr<const Stage> stage_;
};

}  // namespace probekiln
