// probekiln export and probekiln report, which both write beside a bake's folder
#include <fmt/core.h>

#include "cli/commands.h"
#include "cli/console.h"
#include "pipeline/review/report_page.h"

namespace probekiln::cli {
namespace {

JobRequest request_beside(const Options& options, const std::string& ending) {
  JobRequest request = options.request;
  request.input = options.inputs[0];
  if (!request.output.empty()) return request;
  request.output = request.input.lexically_normal();
  if (!request.output.has_filename()) request.output = request.output.parent_path();
  if (request.output.filename() == "." || request.output.filename() == "..")
    request.output = std::filesystem::canonical(request.output);
  if (request.output.extension() == ".probes") request.output.replace_extension();
  request.output += ending;
  return request;
}

}  // namespace

ExitCode export_bake(const Options& options) {
  const Engine engine = options.exporting.engine;
  if (options.exporting.rotation && !preset_for(engine).panorama_extension)
    throw UsageError("--rotation turns panoramas, and this engine takes none");
  const JobRequest request =
      request_beside(options, std::string(".") + engine_names[static_cast<std::size_t>(engine)]);
  const JobReport report = run_export(request, options.exporting, ProgressDisplay(options.quiet).events());
  fmt::print("Wrote {} into {}; {} describes them.\n", counted(report.files.size(), "file"),
             printable(to_utf8(request.output)), Exporter::listing_name);
  return exit_done;
}

ExitCode report(const Options& options) {
  const JobRequest request = request_beside(options, ".report.html");
  if (!ascii_lower(to_utf8(request.output.extension())).starts_with(".htm"))
    throw UsageError("-o must name an .html file");
  run_report(request, ProgressDisplay(options.quiet).events());
  fmt::print("Wrote {}\n", printable(to_utf8(request.output)));
  return exit_done;
}

}  // namespace probekiln::cli
