// Things that were not there for the bake, and so are lit by probes alone.
#pragma once

#include <probekiln.h>

#include "controls.h"
#include "scenes/model/scene.h"

namespace viewer {

// On the floor of a room: a chrome ball, a matte ball by each long wall, and a crate.
void add_props(const pk_volume& volume, probekiln::Scene& scene);

// It looks down the room at them.
Camera camera_in(const pk_volume& volume);

}  // namespace viewer
