// Finds what rays hit. Alpha-masked holes are not hit at all.
#pragma once

#include <memory>

#include "baker/scene/geometry/geometry.h"
#include "baker/scene/geometry/packets.h"

namespace probekiln {

// How the doors stand: the number of the one that is open, or one of these.
using DoorState = std::uint32_t;
constexpr DoorState doors_shut = 0xffffffff, doors_gone = 0xfffffffe;

class Intersector {
 public:
  explicit Intersector(const Geometry& geometry);

  // It shares this one's tree, which holds each door in both poses.
  [[nodiscard]] Intersector with(DoorState doors) const {
    Intersector other = *this;
    other.doors_ = doors;
    return other;
  }

  // The nearest hit that is at least `start` along the ray.
  [[nodiscard]] Hit nearest(const Ray& ray, float start = 0) const;
  [[nodiscard]] bool is_blocked(const Ray& ray) const;

  // Faster than one at a time for rays that run close together.
  [[nodiscard]] HitPacket nearest(const RayPacket& rays, float length = infinity,
                                  std::uint32_t ray_mask = mask::everything) const;

  // For rays that part ways. Lanes that are not in `lanes` hit nothing.
  [[nodiscard]] HitPacket nearest_apart(const RayPacket& rays, std::uint32_t lanes) const;

  // A bit for each lane in `lanes` whose ray is blocked within `length`.
  [[nodiscard]] std::uint32_t blocked(const RayPacket& rays, std::uint32_t lanes, float length,
                                      std::uint32_t ray_mask) const;

 private:
  struct Embree;
  std::shared_ptr<Embree> embree_;
  DoorState doors_ = doors_shut;
};

}  // namespace probekiln
