// Draws floor plans.
#pragma once

#include "baker/model/view.h"
#include "baker/traced_level.h"

namespace probekiln {

// Fills in the colours: what is cut is black, and what is below is darker the lower it is.
void trace_section(const TracedLevel& level, LevelSection& section);

}  // namespace probekiln
