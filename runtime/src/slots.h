// A few places, given to the most important claims, with fades.
#pragma once

#include "memory.h"

struct pk_slots {
  pk_allocator allocator{};
  float fade_seconds = 0, hysteresis = 0;
  probekiln::runtime::Array<pk_slot> slots;

  // Scratch, one for each slot: the best claims, and what each owner claims. An owner with no claim has -1.
  probekiln::runtime::Array<pk_claim> wanted;
  probekiln::runtime::Array<float> held;
};

namespace probekiln::runtime {

pk_result start_slots(const pk_set_desc& desc, pk_slots& slots);

}  // namespace probekiln::runtime
