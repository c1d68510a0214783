// Turns what a command throws into a message and an exit code.
#include "cli/arguments.h"
#include "cli/console.h"

int main(int argc, char** argv) {
  using namespace probekiln::cli;
  try {
    const int code = run_command_line(argc, argv);
    flush_results();
    return code;
  } catch (const UsageError& error) {
    print_error(std::string(error.what()) + "; see --help");
    return exit_usage;
  } catch (const probekiln::Cancelled& error) {
    print_error(error.what());
    return exit_interrupted;
  } catch (const std::exception& error) {
    print_error(message_of(error));
    return exit_failed;
  }
}
