// What every Scene promises to the baker.
#pragma once

#include "scenes/model/scene.h"

namespace probekiln::test {

// Which promise is broken, or nothing.
std::string broken_promise(Scene scene);

}  // namespace probekiln::test
