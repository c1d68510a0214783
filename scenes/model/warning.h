// Something that the user should know, and that did not stop the work.
#pragma once

#include <string>
#include <vector>

namespace probekiln {

struct Warning {
  std::string code;  // Stable, for scripts. docs/command-line.md lists them.
  std::string message;
};

using Warnings = std::vector<Warning>;

}  // namespace probekiln
