// A level's lamps, in the groups that are each sampled as one.
#pragma once

#include "baker/math/distribution.h"
#include "baker/math/sampler.h"
#include "baker/scene/lights/lamp.h"

namespace probekiln {

// All its lamps have a place, or none has.
class LampGroup {
 public:
  LampGroup() = default;
  explicit LampGroup(std::vector<Lamp> lamps);

  [[nodiscard]] bool empty() const { return lamps_.empty(); }
  [[nodiscard]] std::size_t size() const { return lamps_.size(); }
  [[nodiscard]] std::span<const Lamp> lamps() const { return lamps_; }
  [[nodiscard]] bool is_sharp() const { return is_sharp_; }

  [[nodiscard]] LightSample sample(const Receiver& receiver, float choice, glm::vec2 u) const;
  [[nodiscard]] LightSample sample(const Receiver& receiver, Sampler& sampler) const {
    if (size() == 1) return lamps_[0].sample(receiver, is_sharp_ ? glm::vec2(0) : sampler.next2());
    const float choice = sampler.next();
    return sample(receiver, choice, is_sharp_ ? glm::vec2(0) : sampler.next2());
  }

 private:
  std::vector<Lamp> lamps_;
  LightTree tree_;
  Distribution by_intensity_;  // For lamps with no place.
  bool is_sharp_ = true;
};

struct Lamps {
  Lamps(const Geometry& geometry, const Intersector& intersector, const GroupFilter& groups = {});

  LampGroup suns, local, ambient;
  std::vector<Lamp> wide;

  // Those whose direct light probes hold too, and of these the ones that are not sharp.
  std::vector<Lamp> baked;
  std::vector<LampGroup> baked_soft;
  std::vector<LampGroup> baked_kinds;  // All of `baked`, for surfaces to sample.
};

}  // namespace probekiln
