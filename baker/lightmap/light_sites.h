// Estimates the irradiance and the occlusion of texels or vertices.
#pragma once

#include "baker/lightmap/sites.h"
#include "baker/model/progress.h"
#include "baker/transport/path_tracer.h"

namespace probekiln {

struct SiteJob {
  const PathTracer& tracer;
  const SurfaceSpec& spec;
  const TraceSettings& settings;
  const Progress& progress;
};

// Sites that are near one another. They learn their guide and judge their noise together.
struct SiteGroup {
  std::vector<std::uint32_t> members;
  float support = 1;  // How many sites the filter can share light among.
  bool is_seen = true;
  bool is_parted = false;  // A wall runs between some of them.
};

// The members index both lists. Returns the number of paths.
std::uint64_t light_sites(const SiteJob& job, std::span<const SiteSet> sets, const SiteGroup& group,
                          std::span<SurfaceTexel> texels);

}  // namespace probekiln
