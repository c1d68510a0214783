// The reference way to fill a cube's texels.
#pragma once

#include "baker/cube/texels.h"
#include "baker/model/progress.h"
#include "baker/transport/path_tracer.h"

namespace probekiln {

// Adds to `image`, which holds the small lights. Each texel traces whole paths until its noise is below
// `target`.
Accuracy trace_texels(const PathTracer& tracer, const PathVertex& eye, float target, std::uint64_t key,
                      CubeImage& image, const Progress& progress);

}  // namespace probekiln
