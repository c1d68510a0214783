// A job's report, for people.
#pragma once

#include "pipeline/job.h"

namespace probekiln::cli {

void print_summary(const JobRequest& request, const JobReport& report);

}  // namespace probekiln::cli
