// One loaded bake.
#pragma once

#include "cube.h"
#include "grid.h"
#include "ranking.h"
#include "sections.h"

namespace probekiln::runtime {

struct NamedGrid {
  const char* name = nullptr;
  std::uint32_t file = 0;
  pk_grid grid;
};

struct Page {
  std::uint32_t file = 0, slopes_file = layout::no_file;
  pk_cube image, slopes;
};

// One light group's part of a reflection probe, or that with a door open.
struct ProbePart {
  std::uint32_t probe = 0, file = 0, layer = 0;
  const char* group = nullptr;
  pk_sh9 sh{};
  pk_cube cube;
};

struct Probe {
  pk_probe_info info{};
  std::uint32_t file = layout::no_file;
  pk_cube cube;
  const ProbePart* parts = nullptr;  // They sum to it. None if the bake has no groups.
  std::size_t part_count = 0;
};

// The table of the nodes that have light of their own.
struct Surfaces {
  Buffer file;
  Array<Reader> entries, unwraps;  // Into `file`.
};

// One light group's part of the lightmaps and of the vertex light.
struct SurfaceGroup {
  const char* name = nullptr;
  Reader files;
  Surfaces surfaces;
  Array<pk_cube> pages;
};

// What a door adds by opening, or the shadowmask. The pointers are into `file`.
struct Changes {
  pk_door_info info{};
  std::uint32_t file_number = 0;
  Buffer file;
  Array<Reader> tables;
  Array<ProbePart> cubes;
  pk_grid doorway;  // It has no records if there is none.
};

// Fills in the rest from the `file`. The bake's probes must have loaded.
pk_result parse_changes(Changes& own, const pk_bake& bake);

pk_lamp_info read_lamp(Reader& section);

// Fills in the entries from the `file`.
pk_result parse_surfaces(Surfaces& surfaces, const pk_allocator& allocator, std::size_t page_count);

}  // namespace probekiln::runtime

struct pk_bake {
  PK_COLD pk_bake() = default;
  PK_COLD ~pk_bake() = default;

  pk_allocator allocator{};
  probekiln::runtime::Buffer index;  // Names point into it.
  probekiln::runtime::Array<probekiln::runtime::NamedGrid> grids;
  probekiln::runtime::Array<probekiln::runtime::Probe> probes;
  probekiln::runtime::Array<probekiln::runtime::ProbePart> probe_parts;
  probekiln::runtime::Array<probekiln::runtime::Page> pages;
  probekiln::runtime::Surfaces surfaces;
  probekiln::runtime::Array<probekiln::runtime::SurfaceGroup> surface_groups;
  probekiln::runtime::Probe sky;
  probekiln::runtime::Sun sky_sun;
  const char* sky_group = probekiln::layout::default_group.data();
  probekiln::runtime::Ranking ranked_grids, ranked_probes;
  probekiln::runtime::Array<probekiln::runtime::Changes> changes;  // The doors, and then any shadowmask.
  probekiln::runtime::Array<probekiln::runtime::Reader> lamps;
  std::uint32_t door_count = 0;

  [[nodiscard]] bool has_shadowmask() const { return changes.size() > door_count; }
};
