// How bad input is reported: as an exception whose message names the place, the cause and the fix.
#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string_view>
#include <utility>

namespace probekiln {

class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

template <typename... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
  throw InputError(fmt::format(format, std::forward<Args>(args)...));
}

// Runs `action`, and puts `place` in front of the message if it fails.
template <typename Action>
auto within(std::string_view place, Action action) {
  try {
    return action();
  } catch (const InputError& error) {
    fail("{}: {}", place, error.what());
  }
}

}  // namespace probekiln
