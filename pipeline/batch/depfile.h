// Tells Make and Ninja what a bake was made from.
#pragma once

#include "pipeline/job.h"

namespace probekiln {

std::string depfile_rule(const std::filesystem::path& target, const JobReport& report);

// A file that already has this text is left alone.
void write_depfile(const std::filesystem::path& path, const std::string& rules);

}  // namespace probekiln
