// Cuts a bake into parts, and deals them to shards.
#pragma once

#include "pipeline/work/recipe.h"
#include "pipeline/work/store.h"

namespace probekiln {

struct WorkPart {
  enum Kind { block, cube, surface, sky };

  Kind kind;
  Key key;
  const LightSource* source;
  bool is_kept;
  std::string name;
  std::size_t owner = 0, index = 0;  // Which grid, probe or surface, and which of its parts.
};

// `layouts` are those of the recipe's grids.
std::vector<WorkPart> list_parts(const Recipe& recipe, std::span<const GridLayout> layouts);

// Names a vector of doubles in the store: what each of the parts in this light will cost, and zero for the
// others. Only preparing makes it, since shards on unlike machines could each estimate a different one.
Key key_of_costs(std::span<const WorkPart> parts, const LightSource& source);

// The shard of each part. Those that the store has no costs for count as alike.
std::vector<std::uint32_t> deal_parts(std::span<const WorkPart> parts, std::uint32_t shards,
                                      const Store& store);
std::vector<std::uint32_t> deal_by_cost(std::span<const double> costs, std::uint32_t shards);

}  // namespace probekiln
