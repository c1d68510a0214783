// One loaded bake.
#pragma once

#include "cube.h"
#include "grid.h"
#include "ranking.h"
#include "surfaces.h"

namespace probekiln::runtime {

struct NamedGrid {
  const char* name = nullptr;
  std::uint32_t file = 0;
  pk_grid grid;
};

struct Page {
  std::uint32_t file = 0;
  pk_cube image;
};

struct Probe {
  pk_probe_info info{};
  std::uint32_t file = layout::no_file;
  pk_cube cube;
};

}  // namespace probekiln::runtime

struct pk_bake {
  pk_allocator allocator{};
  probekiln::runtime::Buffer index;  // Names point into it.
  probekiln::runtime::Array<probekiln::runtime::NamedGrid> grids;
  probekiln::runtime::Array<probekiln::runtime::Probe> probes;
  probekiln::runtime::Array<probekiln::runtime::Page> pages;
  probekiln::runtime::Surfaces surfaces;
  probekiln::runtime::Probe sky;
  const char* sky_group = probekiln::layout::default_group.data();
  probekiln::runtime::Ranking ranked_grids, ranked_probes;
};
