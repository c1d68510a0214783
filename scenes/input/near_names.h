// Explains a file that is found on Windows or macOS, whose file systems match names loosely, but not here.
#pragma once

#include <filesystem>
#include <string>

namespace probekiln {

// Names a file whose path differs from `missing` only in case or Unicode form, and says which. Empty if
// there is none.
std::string explain_near_name(const std::filesystem::path& missing);

}  // namespace probekiln
