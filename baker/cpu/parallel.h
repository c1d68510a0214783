// Parallel loops. A body writes only its own results, and sums are taken afterwards in a fixed order, so
// the thread count never changes a bit of the output.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

namespace probekiln {

// Calls body(i) for each i below `count`, with denormal floats flushed to zero as Embree wants. Loops may
// nest. Each call should be worth at least a few microseconds.
void parallel_each(std::size_t count, const std::function<void(std::size_t)>& body);

void parallel_sort(std::span<std::pair<std::uint64_t, std::uint32_t>> items);

}  // namespace probekiln
