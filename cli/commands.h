// The commands, each with what its flags said. They return the exit code, or throw.
#pragma once

#include <stdexcept>

#include "pipeline/preview.h"

namespace probekiln::cli {

enum ExitCode { exit_done = 0, exit_failed = 1, exit_usage = 2, exit_interrupted = 130 };

// The version of every JSON output.
constexpr int json_version = 1;

class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Options {
  std::vector<std::filesystem::path> inputs;
  JobRequest request;
  PreviewSettings preview;
  std::optional<glm::dvec3> from, to;
  bool json = false, quiet = false;
};

ExitCode bake(const Options& options);
ExitCode init(const Options& options);
ExitCode preview(const Options& options);
ExitCode prefilter(const Options& options);
ExitCode query(const Options& options);
ExitCode inspect(const Options& options);

}  // namespace probekiln::cli
