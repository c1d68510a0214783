// The files of doors, and of the shadowmask.
#pragma once

#include "baker/model/results.h"
#include "scenes/input/files.h"

namespace probekiln {

constexpr const char* shadowmask_name = "shadowmask.bin";
std::string door_file_name(std::uint32_t door);

inline bool has_shadowmask(std::span<const LiveLamp> lamps) {
  return std::ranges::any_of(lamps, [](const LiveLamp& lamp) { return lamp.mask.has_value(); });
}

// The most that a texel of a page can gain, with every door open.
float most_added_light(const Lighting& lighting, std::uint32_t page);

// With no door, the shadowmask's.
Bytes encode_changes(const Lighting& lighting, std::uint32_t door, bool with_cubes);

}  // namespace probekiln
