// Finds the cells where light changes quickly: near walls, and under roofs.
#pragma once

#include "baker/grid/sites/lattice.h"

namespace probekiln {

// Their numbers, rising. Open ground and empty sky have none.
std::vector<std::uint32_t> detail_cells(const TracedScene& scene, const Lattice& lattice);

}  // namespace probekiln
