// Reads and checks the descriptions of grids and reflection probes.
#pragma once

#include "baker/model/settings.h"
#include "formats/bake_file/field.h"
#include "scenes/model/warning.h"

namespace probekiln {

constexpr std::array<std::string_view, 12> grid_keys = {"name",     "origin",   "box",    "spacing",
                                                        "counts",   "rotation", "margin", "priority",
                                                        "relocate", "dering",   "keep",   "largest_space"};
constexpr std::array<std::string_view, 12> reflection_keys = {
    "name",           "position",       "box",        "radius", "rotation",      "margin", "priority",
    "box_projection", "projection_box", "resolution", "layers", "exclude_layers"};

GridSpec read_grid(const Field& entry);
ReflectionSpec read_reflection(const Field& entry, const CubeSettings& defaults, Warnings& warnings);

// The "reach" object.
ReachHints read_reach(const Field& field);

// Fails if the probe names a layer that is not among `layers`.
void check_layers(const ReflectionSpec& probe, std::span<const std::string> layers);

// Rounds up to a power of two, with a notice.
int read_resolution(const Field& field, Warnings& warnings);
int round_resolution(int resolution, const std::string& place, Warnings& warnings);

// Fails if names collide, or if there is more to bake than the limits allow.
void check_placements(std::span<const GridSpec> grids, std::span<const ReflectionSpec> reflections);

}  // namespace probekiln
