// probekiln bake
#include "cli/jobs.h"

namespace probekiln::cli {

ExitCode bake(const Options& options) {
  return run_jobs(options, run_bake);
}

}  // namespace probekiln::cli
