// What bake, merge and prefilter share: running jobs one after another, and summing them up.
#pragma once

#include <map>

#include "cli/commands.h"

namespace probekiln::cli {

using JobFunction = std::function<JobReport(const JobRequest&, const JobEvents&)>;

// Why some inputs cannot be baked, which was found without opening them.
using Refusals = std::map<std::filesystem::path, std::string>;

// One for each input, and for each level in an input that is a folder. What is wrong in a folder is a
// refusal, and not a wrong command line, so that it stops nothing else.
std::vector<JobRequest> make_requests(const Options& options, Refusals& refusals);

// For inputs that are files.
std::vector<JobRequest> make_requests(const Options& options);

// One failure does not stop the rest.
ExitCode run_jobs(const Options& options, std::span<const JobRequest> requests, const JobFunction& function);

}  // namespace probekiln::cli
