// Fits SH9 to a probe's dark side.
#pragma once

#include "baker/model/dark_side.h"

namespace probekiln {

// Moves the ringing of plain SH9 to the bright side, where it does not show. It keeps the first coefficient,
// and leaves light that has no dark side as it is.
class Refit {
 public:
  explicit Refit(const ProbeLight& whole);

  // For the whole, or a part of it. The results for parts add up as the parts do.
  [[nodiscard]] RadianceSh of(const ProbeLight& part) const;

 private:
  std::array<DarkSide, 3> channels_;
};

}  // namespace probekiln
