// The boxes around a door's leaves, shut and open. Only a ray that enters one can tell the two states apart.
#pragma once

#include "baker/math/sampler.h"
#include "baker/math/warps.h"
#include "baker/scene/traced_scene.h"

namespace probekiln {

class LeafBoxes {
 public:
  LeafBoxes(const Geometry& geometry, std::uint32_t door);

  [[nodiscard]] const Bounds& bounds() const { return bounds_; }
  [[nodiscard]] const Bounds& shut_bounds() const { return shut_bounds_; }
  [[nodiscard]] float size() const { return glm::length(shut_bounds_.size()); }

  // With `margin`, it is only whether the ray may come that near.
  [[nodiscard]] bool meet(const Ray& ray, float margin = 0) const;

  // Within `distance` of a face, and not past its edges.
  [[nodiscard]] bool is_by_a_shut_leaf(glm::vec3 point, float distance) const;

  // A point on the middle plane of some box, by area. Then the density of the directions to such points.
  [[nodiscard]] glm::vec3 sample(Sampler& sampler) const;
  [[nodiscard]] float density(glm::vec3 from, glm::vec3 direction) const;

  // A point that an open leaf closes over is moved out by its nearer face. `open` has this door open.
  [[nodiscard]] glm::vec3 out_of_leaves(const TracedScene& open, glm::vec3 point) const;

 private:
  struct LeafBox {
    Frame frame;  // Its z is across the leaf.
    Bounds box;   // In that.
    bool is_opened;

    [[nodiscard]] float area() const { return box.size().x * box.size().y; }
  };

  std::vector<LeafBox> boxes_;
  Bounds bounds_, shut_bounds_;
  float area_ = 0;
};

}  // namespace probekiln
