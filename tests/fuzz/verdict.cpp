// Turns a reader's misbehaviour into the abort that libFuzzer records.
#include "tests/fuzz/verdict.h"

#include <algorithm>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "scenes/input/errors.h"

namespace probekiln::test {
namespace {

[[noreturn]] void report(std::string_view finding, std::string_view detail) {
  fmt::print(stderr, "finding: {}: {}\n", finding, detail);
  std::abort();
}

// Messages go to terminals and into JSON reports.
void check_message(const std::string& message) {
  if (message.empty() || std::ranges::any_of(message, [](unsigned char c) { return c < ' '; })) {
    report("a message is not one line", message);
  }
  try {
    static_cast<void>(nlohmann::json(message).dump());
  } catch (const nlohmann::json::type_error&) {
    report("a message is not UTF-8", message);
  }
}

}  // namespace

void judge(const std::function<std::string(Warnings&)>& read) {
  Warnings warnings;
  try {
    if (const std::string broken = read(warnings); !broken.empty()) report("the result is unsound", broken);
  } catch (const InputError& error) {
    check_message(error.what());
  } catch (const std::exception& error) {
    report("an exception that is no InputError", error.what());
  }
  for (const Warning& warning : warnings) check_message(warning.message);
}

}  // namespace probekiln::test
