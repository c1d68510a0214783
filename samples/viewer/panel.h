// The widgets.
#pragma once

#include "shadows.h"

namespace viewer {

void show_progress(const std::string& what, float share);

// `problem` is why the last reload failed, if it did.
void show_panel(Controls& controls, const BakedLight& light, const Shadows& shadows,
                const std::string& problem);

}  // namespace viewer
