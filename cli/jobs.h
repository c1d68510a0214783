// What bake, merge and prefilter share: running jobs one after another, and summing them up.
#pragma once

#include "cli/commands.h"

namespace probekiln::cli {

using JobFunction = std::function<JobReport(const JobRequest&, const JobEvents&)>;

// One for each input, and for each level in an input that is a folder.
std::vector<JobRequest> make_requests(const Options& options);

// One failure does not stop the rest.
ExitCode run_jobs(const Options& options, std::span<const JobRequest> requests, const JobFunction& function);

}  // namespace probekiln::cli
