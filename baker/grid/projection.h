// The inner loops of a probe, vectorised for whatever processor they run on.
#pragma once

#include "baker/cache/twinned.h"
#include "baker/model/probe_light.h"
#include "baker/scene/geometry/packets.h"

namespace probekiln {

// Sixteen points of a lattice in a rectangle of the unit square, shifted by an amount that `bits` picks, and
// the directions that sample_sphere() maps them to.
void aim_packet(std::uint64_t bits, glm::vec2 corner, glm::vec2 size, VectorPacket<2>& places,
                VectorPacket<3>& directions);

// Light as it is summed, in rows that suit vectors.
struct alignas(64) Projection {
  std::array<std::array<float, 32>, 3> both_sides{};
  std::array<std::array<float, 4>, sh::count> sh{};  // With the twin.

  [[nodiscard]] ProbeLight light() const;
};

// Adds `weight` times the light from each direction. Returns the variance of what it added, from the
// difference between the two halves of the packet, in the units of RadianceSh::irradiance_norm_squared.
double project_packet(const VectorPacket<3>& directions, const Packet<Twinned>& amounts, float weight,
                      Projection& sums);

}  // namespace probekiln
