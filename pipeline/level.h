// From a request to a scene that is ready to bake.
#pragma once

#include "pipeline/job.h"
#include "scenes/model/scene.h"

namespace probekiln {

// The bake file if the input is one; for a level, the defaults.
BakeConfig read_config(const std::filesystem::path& input, Warnings& warnings);
void apply_overrides(const JobRequest& request, BakeConfig& config, Warnings& warnings);

// `source` is the bake file, for messages.
Scene load_level(const BakeConfig& config, const std::filesystem::path& source, Warnings& warnings);

}  // namespace probekiln
