// What bake and prefilter share: running jobs one after another, and summing them up.
#pragma once

#include "cli/commands.h"

namespace probekiln::cli {

using JobFunction = JobReport (*)(const JobRequest&, const JobEvents&);

// One failure does not stop the rest.
ExitCode run_jobs(const Options& options, JobFunction function);

}  // namespace probekiln::cli
