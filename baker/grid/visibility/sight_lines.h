// Asks whether many pairs of points see each other. Short rays that lie together share most of their descent
// through the tree, so they are traced in packets.
#pragma once

#include "baker/scene/traced_scene.h"

namespace probekiln {

class SightLines {
 public:
  explicit SightLines(const TracedScene& scene) : scene_(scene) {}

  // Returns the pair's number.
  std::size_t ask(glm::vec3 from, glm::vec3 to) {
    const std::size_t lane = count_ % packet_size;
    rays_.origins.set(lane, from);
    rays_.directions.set(lane, to - from);
    lanes_ |= from == to ? 0 : 1U << lane;
    if (++count_ % packet_size == 0) trace();
    return count_ - 1;
  }

  // No pair may be asked about after this.
  [[nodiscard]] bool is_clear(std::size_t pair) {
    if (pair / packet_size == blocked_.size()) trace();
    return (blocked_[pair / packet_size] >> pair % packet_size & 1) == 0;
  }

 private:
  void trace() {
    blocked_.push_back(scene_.intersector.blocked(rays_, lanes_, 1, mask::solid));
    lanes_ = 0;
  }

  RayPacket rays_{};
  const TracedScene& scene_;
  std::vector<std::uint32_t> blocked_;
  std::size_t count_ = 0;
  std::uint32_t lanes_ = 0;
};

}  // namespace probekiln
