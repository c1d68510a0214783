// The lamps whose direct light a bake leaves to the renderer.
#pragma once

#include "baker/scene/geometry/intersector.h"
#include "formats/files/json_output.h"
#include "pipeline/loaded_bake.h"

namespace probekiln {

// Each stands where the baker traced it from.
OutputJson describe_live_lamps(const std::filesystem::path& folder, const pk::Bake& bake,
                               const Geometry& geometry, const Intersector& intersector);

// Each IES profile as a grey sRGB picture, with its nadir at the top and horizontal angle 0 in the middle.
OutputJson describe_profiles(const Scene& scene);

}  // namespace probekiln
