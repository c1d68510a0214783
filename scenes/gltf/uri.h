// Turns a glTF URI into bytes. Nothing is ever fetched from a network.
#pragma once

#include "scenes/gltf/load.h"

namespace probekiln::gltf {

// The bytes of a data URI, or what `read` gives for the local file that the URI names.
Bytes fetch_uri(const std::string& uri, const std::filesystem::path& folder, const FileReader& read);

}  // namespace probekiln::gltf
