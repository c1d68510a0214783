// A box is square to its leaf's largest triangle.
#include "baker/door/leaf_boxes.h"

#include <map>

#include "baker/scene/solids.h"

namespace probekiln {
namespace {

constexpr float leaf_padding = 1e-3F;  // Of its diagonal.

Frame frame_of_leaf(std::span<const Part* const> parts) {
  glm::vec3 across(0, 0, 1e-18F);
  for (const Part* part : parts) {
    for (std::uint32_t triangle = 0; triangle < part->mesh->triangles.size(); ++triangle) {
      const auto [a, b, c] = part->corners(triangle);
      const glm::vec3 normal = glm::cross(b - a, c - a);
      if (glm::length(normal) > glm::length(across)) across = normal;
    }
  }
  across = glm::normalize(glm::dvec3(across));
  return {across, std::abs(across.y) < 0.9F ? 1 : 0};
}

bool meets_box(const Bounds& box, glm::vec3 origin, glm::vec3 direction, float length, float margin) {
  const glm::vec3 inverse = 1.0F / (direction + 1e-20F), one = (box.low - margin - origin) * inverse,
                  other = (box.high + margin - origin) * inverse;
  return std::max(max_component(glm::min(one, other)), 0.0F) <=
         std::min(-max_component(-glm::max(one, other)), length);
}

}  // namespace

LeafBoxes::LeafBoxes(const Geometry& geometry, std::uint32_t door) {
  std::map<std::pair<int, bool>, std::vector<const Part*>> leaves;
  for (const Part& part : geometry.parts()) {
    if (part.leaf >= 0 && geometry.scene().leaves[part.leaf].door == door)
      leaves[{part.leaf, part.is_opened}].push_back(&part);
  }
  for (const auto& [pose, parts] : leaves) {
    LeafBox& leaf = boxes_.emplace_back(LeafBox{frame_of_leaf(parts), {}, pose.second});
    for (const Part* part : parts) {
      for (std::uint32_t triangle = 0; triangle < part->mesh->triangles.size(); ++triangle) {
        for (const glm::vec3& corner : part->corners(triangle)) leaf.box.add(leaf.frame.to_local(corner));
      }
    }
    const float padding = leaf_padding * glm::length(leaf.box.size()) + 1e-12F;
    leaf.box = {leaf.box.low - padding, leaf.box.high + padding};
    area_ += leaf.area();
    for (int corner = 0; corner < 8; ++corner) {
      bounds_.add(leaf.frame.to_world(leaf.box.corner(corner)));
      if (!leaf.is_opened) shut_bounds_.add(leaf.frame.to_world(leaf.box.corner(corner)));
    }
  }
}

bool LeafBoxes::meet(const Ray& ray, float margin) const {
  return meets_box(bounds_, ray.origin, ray.direction, ray.length, margin) &&
         std::ranges::any_of(boxes_, [&](const LeafBox& leaf) {
           return meets_box(leaf.box, leaf.frame.to_local(ray.origin), leaf.frame.to_local(ray.direction),
                            ray.length, margin);
         });
}

bool LeafBoxes::is_by_a_shut_leaf(glm::vec3 point, float distance) const {
  // A leaf stands a little clear of its frame and of the floor.
  const glm::vec3 reach(distance / 3, distance / 3, distance);
  return std::ranges::any_of(boxes_, [&](const LeafBox& leaf) {
    return !leaf.is_opened &&
           Bounds{leaf.box.low - reach, leaf.box.high + reach}.holds(leaf.frame.to_local(point));
  });
}

glm::vec3 LeafBoxes::sample(Sampler& sampler) const {
  const glm::vec2 u = sampler.next2();
  float along = u.x * area_;
  const LeafBox* leaf = boxes_.data();
  for (; leaf != &boxes_.back() && along >= leaf->area(); ++leaf) along -= leaf->area();
  return leaf->frame.to_world(leaf->box.low + leaf->box.size() * glm::vec3(along / leaf->area(), u.y, 0.5F));
}

float LeafBoxes::density(glm::vec3 from, glm::vec3 direction) const {
  float sum = 0;
  for (const auto& [frame, box, is_opened] : boxes_) {
    const glm::vec3 start = frame.to_local(from), way = frame.to_local(direction);
    const float distance = (box.center().z - start.z) / way.z;
    if (distance > 0 && box.holds({glm::vec2(start + way * distance), box.center().z}))
      sum += square(distance) / (std::abs(way.z) * area_);
  }
  return sum;
}

glm::vec3 LeafBoxes::out_of_leaves(const TracedScene& open, glm::vec3 point) const {
  if (!bounds_.holds(point)) return point;
  for (const auto& [frame, box, is_opened] : boxes_) {
    if (!is_opened || !box.holds(frame.to_local(point))) continue;
    // It is inside if it sees the leaf on both sides, or the back of the leaf on either.
    std::optional<Contact> nearest;
    int leaf_sides = 0;
    bool sees_a_back = false;
    for (const glm::vec3 way : {frame.z, -frame.z}) {
      const Hit hit = open.intersector.nearest({point, way, box.size().z});
      if (!hit || !open.geometry.parts()[hit.part].is_opened) continue;
      const Contact contact{open.geometry.surface_point(hit, way), hit.distance, nullptr};
      ++leaf_sides;
      sees_a_back |= !contact.surface.is_front;
      if (!nearest || contact.distance < nearest->distance) nearest = contact;
    }
    if (nearest && (leaf_sides == 2 || sees_a_back)) return nearest->surface.below();
  }
  return point;
}

}  // namespace probekiln
