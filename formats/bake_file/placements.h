// Reads and checks the descriptions of grids and reflection probes.
#pragma once

#include "baker/model/settings.h"
#include "formats/bake_file/field.h"
#include "scenes/model/warning.h"

namespace probekiln {

GridSpec read_grid(const Field& entry);
ReflectionSpec read_reflection(const Field& entry, const CubeSettings& defaults, Warnings& warnings);

// Rounds up to a power of two, with a notice.
int read_resolution(const Field& field, Warnings& warnings);
int round_resolution(int resolution, const std::string& place, Warnings& warnings);

// Fails if names collide, or if there is more to bake than the limits allow.
void check_placements(std::span<const GridSpec> grids, std::span<const ReflectionSpec> reflections);

}  // namespace probekiln
