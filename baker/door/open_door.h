// The level with one door open, as its difference from the level with all of them shut.
//
// As in Seyb et al., "The Design and Evolution of the UberBake Light Baking System" (2020), each door's
// change is baked apart, and the runtime adds them. Here every ray is traced in both states, with the same
// numbers and the same radiance cache. So the noise of a change is in proportion to that change, and not to
// the light.
#pragma once

#include "baker/door/leaf_boxes.h"
#include "baker/transport/path_tracer.h"

namespace probekiln {

// Gets a direction, and a change in radiance times solid angle.
using ChangeVisit = std::function<void(glm::vec3 direction, glm::vec3 amount)>;

struct OpenDoor {
  OpenDoor(const TracedScene& shut, std::uint32_t door)
      : number(door), scene(shut.with(door)), leaves(shut.geometry, door) {}

  std::uint32_t number;
  TracedScene scene;
  LeafBoxes leaves;
  CacheChange change;  // Empty until it is solved, and for the reference method.

  [[nodiscard]] PathTracer tracer(const PathTracer& shut) const {
    return shut.in(scene, change.slots.empty() ? nullptr : &change);
  }

  // What rays find, summed over the samples from `first` to `end`. Each sample is one ray at the leaves and
  // one in any direction, under the balance heuristic.
  void sample_rays(const PathTracer& shut, const Receiver& receiver, std::uint64_t key, std::uint32_t first,
                   std::uint32_t end, const ChangeVisit& visit) const;

  // The change in the part of a light sample that arrives, weighed against those rays.
  [[nodiscard]] glm::vec3 direct_change(const TracedScene& shut, const Receiver& receiver,
                                        const LightSample& light) const;
};

// Those that may change the light of any of these, which are near one another.
std::vector<const OpenDoor*> doors_around(std::span<const OpenDoor> doors, const PathTracer& shut,
                                          std::span<const Receiver> receivers, std::uint64_t key);

}  // namespace probekiln
