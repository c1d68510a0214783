// probekiln init
#include <fmt/core.h>

#include "cli/commands.h"
#include "cli/console.h"
#include "scenes/input/files.h"

namespace probekiln::cli {

ExitCode init(const Options& options) {
  JobRequest request = options.request;
  request.input = options.inputs[0];
  if (request.output.empty())
    request.output = std::filesystem::path(request.input).replace_extension(".json");
  if (ascii_lower(to_utf8(request.output.extension())).rfind(".json", 0) != 0)
    throw UsageError("-o must name a .json file");
  const JobReport report = run_init(request, ProgressDisplay(options.quiet).events());
  fmt::print("Wrote {} with {} and {}.\nEdit it, and give it to probekiln bake.\n",
             printable(to_utf8(request.output)), counted(report.grids.size(), "grid"),
             counted(report.reflections.size(), "reflection probe"));
  return exit_done;
}

}  // namespace probekiln::cli
