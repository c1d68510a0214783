// A bake of occlusion, and a copy of its level with that attached.
#pragma once

#include "pipeline/job.h"

namespace probekiln {

// The copy is of the level's own kind, .gltf or .glb, and links to the same files.
JobReport run_bake_and_copy(const JobRequest& request, const std::filesystem::path& copy,
                            const JobEvents& events);

}  // namespace probekiln
