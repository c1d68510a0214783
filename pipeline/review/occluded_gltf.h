// A copy of a level with its baked occlusion attached.
#pragma once

#include "pipeline/job.h"

namespace probekiln {

// The request is that of the bake. The copy is of the level's own kind, .gltf or .glb, and links to the same
// files.
void write_occluded_gltf(const JobRequest& request, const std::filesystem::path& copy,
                         const JobEvents& events);

}  // namespace probekiln
