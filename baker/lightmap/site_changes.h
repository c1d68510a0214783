// What doors and the shadowmask add to a group of texels or vertices.
#pragma once

#include "baker/door/open_door.h"
#include "baker/lightmap/light_sites.h"
#include "baker/shadowmask/shadowmask.h"

namespace probekiln {

// `texels` have their light with the doors shut. There is an entry for each door that changes any, and one
// with no door for the shadowmask itself.
std::vector<PartChange> trace_site_changes(const SiteJob& job, std::span<const OpenDoor> doors,
                                           const Shadowmask& shadowmask, std::span<const SiteSet> sets,
                                           const SiteGroup& group, std::span<const SurfaceTexel> texels);

}  // namespace probekiln
