// Picking by weight.
#include "baker/math/distribution.h"

#include "tests/baker/levels.h"

namespace probekiln::test {
namespace {

TEST_CASE("evenly spread numbers pick each item as often as its weight says, and never one of none") {
  CHECK(rc::check([](const std::vector<std::uint8_t>& roots) {
    std::vector<double> weights = {0, 1};
    for (const std::uint8_t root : roots) weights.push_back(root % 4 == 0 ? 0 : square(root));
    const Distribution distribution(weights);
    constexpr int picks = 4096;
    std::vector<int> counts(weights.size());
    for (int i = 0; i < picks; ++i) ++counts[distribution.pick(static_cast<float>(i) / picks).index];
    for (std::size_t i = 0; i < weights.size(); ++i)
      RC_ASSERT(std::abs(counts[i] - picks * weights[i] / distribution.total()) <=
                (weights[i] > 0 ? 1.01 : 0));
    RC_ASSERT(weights[distribution.pick(below_one).index] > 0);
  }));
}

}  // namespace
}  // namespace probekiln::test
