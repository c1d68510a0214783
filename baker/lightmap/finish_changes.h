// Turns what was traced for doors and for the shadowmask into tiles.
#pragma once

#include <span>

#include "baker/lightmap/texel_set.h"
#include "baker/model/changes.h"

namespace probekiln {

// A lit vertex. Its surface is numbered among the lit nodes.
struct VertexPlace {
  std::uint32_t surface, primitive, vertex, texel;
};

// A level's texels with the doors shut: smooth, but not yet filled or stitched.
struct ShutTexels {
  const TexelSet& set;
  std::span<const SeamPoint> seams;
  std::span<const glm::uvec2> neighbours;
  std::span<const VertexPlace> vertices;
  std::span<const TexelLight> lights;
};

// `traced` has one entry for each door, and any with no door is the shadowmask. `noise` is as smooth_light
// takes it. A tile is left out if no light in it changes by `negligible` of itself.
std::vector<SurfaceChange> finish_changes(const ShutTexels& shut, std::span<const PartChange> traced,
                                          float noise, float negligible);

}  // namespace probekiln
