// The records by which shards tell a merge what they have baked.
#pragma once

#include "pipeline/work/recipe.h"
#include "pipeline/work/store.h"

namespace probekiln {

void record_shard(const Store& store, Shard shard, const Recipe& recipe);
void forget_shard(const Store& store, Shard shard);

// The recipe that the shards share. Fails, and names them, if any is missing or is of another bake.
Recipe gather_shards(const Store& store);

// Deletes the records of every other recipe.
void forget_other_shards(const Store& store, const Recipe& recipe);

}  // namespace probekiln
