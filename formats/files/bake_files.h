// Turns lighting into the files of a bake. docs/files.md specifies them.
#pragma once

#include <functional>

#include "baker/model/results.h"
#include "formats/files/contents.h"
#include "scenes/input/files.h"

namespace probekiln {

using FileSink = std::function<void(const std::string& name, ByteSpan bytes)>;

// Calls body(i) for each i below a count, in any order and on any threads.
using Loop = std::function<void(std::size_t, const std::function<void(std::size_t)>& body)>;

// Hands every file but the index to `sink`, one at a time and in a fixed order, and returns the index.
Bytes encode_bake(const Lighting& lighting, const std::set<CubeFormat>& formats, const Loop& loop,
                  const FileSink& sink, StorageFacts* facts = nullptr);

}  // namespace probekiln
