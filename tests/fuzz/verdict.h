// What counts as a finding, beyond what the sanitizers catch.
#pragma once

#include <functional>

#include "scenes/model/warning.h"

namespace probekiln::test {

// Runs a reader, which returns the promise that its result breaks, or nothing. Aborts on a broken promise,
// on any exception but an InputError, and on a message that is not one line of UTF-8.
void judge(const std::function<std::string(Warnings&)>& read);

}  // namespace probekiln::test
