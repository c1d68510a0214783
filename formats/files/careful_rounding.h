// Rounds a probe's ratios so that their errors cancel on its dark side.
#pragma once

#include "baker/model/sh9.h"
#include "runtime/conventions/probe_record.h"

namespace probekiln {

// `stored` is `light`, with each ratio rounded to the nearest. One step of a ratio is about a hundredth of
// the mean light, which can be half of what there is on the dark side.
record::Narrow round_carefully(const RadianceSh& light, record::Narrow stored);

}  // namespace probekiln
