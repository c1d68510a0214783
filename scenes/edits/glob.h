// The patterns that select lights, nodes and materials by name.
#pragma once

#include <string_view>

namespace probekiln {

// In a pattern, * stands for any run of characters and ? for one. All else stands for itself.
bool matches_glob(std::string_view pattern, std::string_view text);

}  // namespace probekiln
