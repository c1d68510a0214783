// Does the work of a recipe that is not yet in the store.
#pragma once

#include "pipeline/steps.h"
#include "pipeline/work/planning.h"

namespace probekiln {

// The pieces that shards share out.
struct WorkPart {
  enum Kind { block, cube, surface, sky };

  Kind kind;
  Key key;
  const LightSource* source;
  bool is_kept;
  std::string name;
  std::size_t owner = 0, index = 0;  // Which grid, probe or surface, and which of its parts.
};

// In the order that they are dealt to shards. `layouts` are those of the recipe's grids.
std::vector<WorkPart> list_parts(const Recipe& recipe, std::span<const GridLayout> layouts);

// Each deal starts one shard further on, or a shard would get the same corner of every box of blocks.
inline std::uint32_t shard_of_part(std::size_t part, std::uint32_t shards) {
  return static_cast<std::uint32_t>((part + part / shards) % shards);
}

// Only what every shard needs: the grids' layouts and the level's bounce light.
void prepare_work(const Recipe& recipe, const Recipe* previous, Shard shard, LazyLevel& level, Store& store,
                  Steps& steps, JobReport& report);

// A shard's parts, and whatever they need that is not prepared.
void trace_work(const Recipe& recipe, const Recipe* previous, Shard shard, LazyLevel& level, Store& store,
                Steps& steps, JobReport& report);

}  // namespace probekiln
