// The parts of a surface are traced one by one. Then all of a level's surfaces are finished together.
#pragma once

#include "baker/lightmap/site_changes.h"
#include "baker/model/results.h"

namespace probekiln {

SurfacePart trace_surface_part(const PathTracer& tracer, const SurfaceJob& job, const SurfaceMesh& mesh,
                               std::size_t index, const TraceSettings& settings, const Progress& progress,
                               std::span<const OpenDoor> doors = {}, const Shadowmask& shadowmask = {});

struct TracedSurface {
  BakedSurface surface;  // With no light yet.
  std::vector<SurfacePart> parts;
};

struct FinishedSurfaces : SurfaceLight {
  Accuracy accuracy;
  std::vector<SurfaceChange> changes;
};

// Smooths, fills in what is buried, and closes the seams. It needs no level.
FinishedSurfaces finish_surfaces(std::vector<TracedSurface> traced, int page_side,
                                 const TraceSettings& settings);

// Both are of the same surfaces.
void add_light(const SurfaceLight& more, SurfaceLight& sum);

}  // namespace probekiln
