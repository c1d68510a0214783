// probekiln completion
#include <fmt/core.h>

#include "cli/commands.h"

namespace probekiln::cli {

ExitCode completion(const std::vector<CommandWords>& commands) {
  std::string names, values, flags;
  for (const CommandWords& command : commands) {
    names += command.name + " ";
    std::string words;
    for (auto [flag, choices] : command.flags) {
      words += " " + flag;
      std::ranges::replace(choices, ',', ' ');
      if (!choices.empty())
        values += fmt::format("    *:{}:{}:*) words='{}' ;;\n", command.name, flag, choices);
    }
    flags += fmt::format("    *:{}:*:-*) words='{}' ;;\n", command.name, words.substr(1));
  }
  fmt::print(R"sh(_probekiln() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} words=
  case $COMP_CWORD:${{COMP_WORDS[1]}}:${{COMP_WORDS[COMP_CWORD-1]}}:$word in
    1:*) words='{}--help --version' ;;
{}{}  esac
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}}
complete -o default -F _probekiln probekiln
)sh",
             names, values, flags);
  return exit_done;
}

}  // namespace probekiln::cli
