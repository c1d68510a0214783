// The runtime's only contact with the operating system.
#pragma once

#include "memory.h"

namespace probekiln::runtime {

// A pk_read_function over source.folder.
pk_result read_from_folder(const pk_load_desc& source, const char* name, void* destination,
                           std::size_t capacity, std::size_t* size);

}  // namespace probekiln::runtime
