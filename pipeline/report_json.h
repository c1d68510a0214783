// A job's report as the JSON that docs/command-line.md describes.
#pragma once

#include "formats/files/json_output.h"
#include "pipeline/report.h"

namespace probekiln {

OutputJson json_of(const JobReport& report);

}  // namespace probekiln
