// Moves and tilts a plane to pass through points, by weighted least squares.
#pragma once

#include "baker/grid/visibility/occluder.h"
#include "baker/math/warps.h"

namespace probekiln {

class PlaneFit {
 public:
  // `middle` is a place among the points.
  PlaneFit(const Plane& start, glm::vec3 middle) : start_(start), frame_(start.normal), middle_(middle) {}

  void add(glm::vec3 point, float weight) {
    const glm::vec3 terms(glm::vec2(frame_.to_local(point - middle_)), 1);
    moments_ += glm::outerProduct(terms, terms) * weight;
    depths_ += terms * (start_.depth(point) * weight);
  }

  [[nodiscard]] Plane plane() const {
    const float total = moments_[2][2];
    if (!(total > 0)) return start_;
    // Points along one line leave the tilt across it as it was.
    const glm::vec3 fit = glm::inverse(moments_ / total + glm::mat3(0.003F, 0, 0, 0, 0.003F, 0, 0, 0, 0)) *
                          (depths_ / total),
                    normal = glm::normalize(start_.normal - frame_.x * fit.x - frame_.y * fit.y);
    return {normal, glm::dot(normal, middle_ + start_.normal * (fit.z - start_.depth(middle_)))};
  }

 private:
  Plane start_;
  Frame frame_;
  glm::vec3 middle_, depths_{0};
  glm::mat3 moments_{0};
};

}  // namespace probekiln
