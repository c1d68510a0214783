// Finds what there is to bake in a folder.
#pragma once

#include <filesystem>
#include <vector>

namespace probekiln {

// Every bake file in the folder and below, and every level that none of them names as its scene, sorted.
// Hidden folders and bakes are passed over.
std::vector<std::filesystem::path> find_levels(const std::filesystem::path& folder);

}  // namespace probekiln
