// Makes a level ready for rays only when some work needs that.
#pragma once

#include "baker/reach/reach.h"

namespace probekiln {

class LazyLevel {
 public:
  LazyLevel(const Scene& loaded, const ReachHints& own_hints) : scene(loaded), hints(own_hints) {}

  const TracedScene& traced() { return traced_ ? *traced_ : traced_.emplace(scene); }
  // A player goes through doors.
  const Reach& reach(const Progress& progress) {
    return reach_ ? *reach_ : reach_.emplace(find_reach(traced().with(doors_gone), hints, progress));
  }

  // As much of that as a grid's layout depends on.
  const Reach& reach_for(const GridSpec& grid, const Progress& progress) {
    if (grid.keep == Keep::reachable) return reach(progress);
    if (grid.relocate && !player_) player_ = measure_player(traced().with(doors_gone), hints);
    return grid.relocate ? *player_ : nowhere_;
  }

  const Scene& scene;
  const ReachHints& hints;

 private:
  std::optional<TracedScene> traced_;
  std::optional<Reach> reach_, player_;
  Reach nowhere_;
};

}  // namespace probekiln
