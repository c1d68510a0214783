// Renders what a reflection probe sees.
#pragma once

#include "baker/cube/texels.h"
#include "baker/model/progress.h"
#include "baker/transport/path_tracer.h"

namespace probekiln {

struct Capture {
  SharpCube cube;
  Accuracy accuracy;
  std::uint64_t soft_paths = 0;  // Of all its paths.
};

// Each texel is the mean radiance over its square. The tracer is for rays from the surfaces that the cube
// sees.
Capture capture_cube(const PathTracer& tracer, const ReflectionSpec& spec, const TraceSettings& settings,
                     const Progress& progress);

// About what that will cost, in rays from surfaces, from a small capture at a rougher target.
double expect_cube_cost(const PathTracer& tracer, ReflectionSpec spec, TraceSettings settings,
                        const Progress& progress);

}  // namespace probekiln
