// probekiln merge
#include "cli/jobs.h"

namespace probekiln::cli {

ExitCode merge(const Options& options) {
  JobRequest request = options.request;
  request.output = options.inputs[0];
  return run_jobs(options, {&request, 1}, run_merge);
}

}  // namespace probekiln::cli
