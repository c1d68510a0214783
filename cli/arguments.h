// The command line.
#pragma once

#include "cli/commands.h"

namespace probekiln::cli {

// Runs the command that the arguments ask for, and returns the exit code.
int run_command_line(int argc, char** argv);

}  // namespace probekiln::cli
