// The table of the nodes that have light of their own.
#pragma once

#include "memory.h"
#include "sections.h"

namespace probekiln::runtime {

struct Surfaces {
  Buffer file;
  Array<Reader> entries;  // Into `file`.
};

// Fills in the entries from the `file`.
pk_result parse_surfaces(Surfaces& surfaces, const pk_allocator& allocator, std::size_t page_count);

}  // namespace probekiln::runtime
