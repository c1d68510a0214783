// Traces the open probes of a grid, a block at a time.
#pragma once

#include "baker/grid/trace_changes.h"

namespace probekiln {

// A block needs nothing from the others.
BlockLight trace_block(const PathTracer& tracer, const GridSpec& spec, const GridLayout& layout,
                       std::size_t block, const TraceSettings& settings, const Progress& progress,
                       std::span<const OpenDoor> doors = {}, const Shadowmask& shadowmask = {});

// About how many paths that will take, from some of its probes at a rougher target. It needs only the
// layout's sites and blocks.
double expect_block_paths(const PathTracer& tracer, const GridSpec& spec, const GridLayout& layout,
                          std::size_t block, TraceSettings settings, const Progress& progress);

}  // namespace probekiln
