// probekiln prefilter
#include "cli/jobs.h"

namespace probekiln::cli {

ExitCode prefilter(const Options& options) {
  if (std::error_code unreadable; std::filesystem::is_directory(options.inputs[0], unreadable))
    throw UsageError("prefilter takes one image, not a folder");
  return run_jobs(options, make_requests(options), run_prefilter);
}

}  // namespace probekiln::cli
