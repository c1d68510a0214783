// Solves the bounce light of a whole level.
#pragma once

#include "baker/model/progress.h"
#include "baker/model/settings.h"
#include "baker/paths/path_tracer.h"

namespace probekiln {

// The result depends on the level and the settings alone, not on any probe.
LightCache solve_level(const Stage& stage, const TraceSettings& settings, const Progress& progress);

// What is loaded is the same, bit for bit, given the same stage and the same build.
std::vector<std::uint8_t> save_solved(const LightCache& level);
LightCache load_solved(const Stage& stage, std::span<const std::uint8_t> saved);

// For rays from a probe, and for rays from a surface.
Shortcuts probe_shortcuts(const LightCache& level, const TraceSettings& settings);
Shortcuts surface_shortcuts(const LightCache& level, const TraceSettings& settings);

}  // namespace probekiln
