// Does the work of a recipe that is not yet in the store.
#pragma once

#include "pipeline/steps.h"
#include "pipeline/work/planning.h"

namespace probekiln {

// Only what every shard needs: the grids' layouts, the level's bounce light, and what each part will cost.
void prepare_work(const Recipe& recipe, const Recipe* previous, Shard shard, LazyLevel& level, Store& store,
                  Steps& steps, JobReport& report);

// A shard's parts, and whatever they need that is not prepared.
void trace_work(const Recipe& recipe, const Recipe* previous, Shard shard, LazyLevel& level, Store& store,
                Steps& steps, JobReport& report);

}  // namespace probekiln
