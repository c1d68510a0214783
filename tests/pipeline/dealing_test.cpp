// Shards get about equal work.
#include "pipeline/work/dealing.h"

#include <numeric>

#include "tests/baker/levels.h"

namespace probekiln::test {
namespace {

TEST_CASE("no shard's load exceeds another's by more than its own cheapest part") {
  CHECK(rc::check([] {
    const auto costs =
        *rc::gen::container<std::vector<double>>(rc::gen::cast<double>(rc::gen::inRange(1, 1000)));
    const auto shards = *rc::gen::inRange(1U, 9U);
    const std::vector<std::uint32_t> dealt = deal_by_cost(costs, shards);
    std::vector<double> loads(shards), cheapest(shards, 1000);
    for (std::size_t i = 0; i < costs.size(); ++i) {
      loads.at(dealt.at(i)) += costs[i];
      cheapest[dealt[i]] = std::min(cheapest[dealt[i]], costs[i]);
    }
    for (std::uint32_t shard = 0; shard < shards; ++shard)
      RC_ASSERT(loads[shard] - cheapest[shard] <= std::ranges::min(loads));
  }));
}

TEST_CASE("of parts that count as alike, no shard gets the same place in every deal") {
  CHECK(deal_by_cost(std::vector(8, 1.0), 4) == std::vector<std::uint32_t>{0, 1, 2, 3, 1, 2, 3, 0});
}

TEST_CASE("rehearsals tell a room that is lit through a door from the one with the lamp") {
  const Scene scene = two_rooms(matte(glm::vec3(0.6F)));
  const TracedScene traced(scene);
  const Baker baker(traced, {});
  for (const double x : {-2.7, 0.3}) {
    const GridSpec spec{.origin = {x, -1.2, -1.7}, .spacing = glm::dvec3(0.4), .counts = {7, 7, 9}};
    const GridLayout layout = lay_out_grid(traced, spec), blocks = lay_out_blocks(traced, spec, {});
    REQUIRE(blocks.blocks == layout.blocks);
    const auto paths = static_cast<double>(combine(baker.bake_block(spec, layout, 0).accuracies).paths);
    CHECK(std::abs(std::log2(baker.block_cost(spec, blocks, 0) / paths)) < 1.2);
  }
  CHECK(baker.reflection_cost({.position = {1.5, 0, 1}}) >
        baker.reflection_cost({.position = {-1.5, -0.5, 1}}));
}

}  // namespace
}  // namespace probekiln::test
