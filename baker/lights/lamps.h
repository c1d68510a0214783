// Point, spot and directional lights. No ray can hit one, so they are found by sampling alone.
#pragma once

#include "baker/lights/light_tree.h"
#include "baker/sampling/distribution.h"
#include "baker/trace/geometry.h"

namespace probekiln {

class Lamp {
 public:
  Lamp(const Light& light, glm::vec3 position);

  [[nodiscard]] LightSample sample(glm::vec3 point) const;
  [[nodiscard]] LightBounds bounds() const;

 private:
  LightType type_;
  glm::vec3 position_, axis_, intensity_;
  float range_, cos_outer_, cone_scale_;
};

class Lamps {
 public:
  explicit Lamps(const Geometry& geometry);

  [[nodiscard]] bool has_local() const { return !local_.empty(); }
  [[nodiscard]] std::size_t local_count() const { return local_.size(); }
  [[nodiscard]] bool has_suns() const { return !suns_.empty(); }
  [[nodiscard]] LightSample sample_local(const Receiver& receiver, float choice) const;
  [[nodiscard]] LightSample sample_sun(const Receiver& receiver, float choice) const;

  // Those whose direct light probes hold too.
  [[nodiscard]] const std::vector<Lamp>& baked() const { return baked_; }

 private:
  std::vector<Lamp> local_, suns_, baked_;
  LightTree tree_;
  Distribution sun_choice_;
};

}  // namespace probekiln
