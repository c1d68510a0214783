// probekiln prefilter
#include "cli/jobs.h"

namespace probekiln::cli {

ExitCode prefilter(const Options& options) {
  return run_jobs(options, run_prefilter);
}

}  // namespace probekiln::cli
