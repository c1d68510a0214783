// Tells solids from open space, by what casts a full shadow. Levels may be double-sided, inside out or open.
#pragma once

#include <optional>

#include "baker/scene/traced_scene.h"

namespace probekiln {

// Where a ray met something solid.
struct Contact {
  SurfacePoint surface;
  float distance;  // In lengths of the ray's direction.
  const Material* material;

  // The winding of a double-sided face says nothing.
  [[nodiscard]] bool is_sure_front() const { return surface.is_front && !material->double_sided; }
  [[nodiscard]] bool is_sure_back() const { return !surface.is_front && !material->double_sided; }
};

std::optional<Contact> first_contact(const TracedScene& scene, glm::vec3 origin, glm::vec3 direction,
                                     float length = infinity, std::uint32_t ray_mask = mask::solid);
std::optional<Contact> contact_at(const TracedScene& scene, const Hit& hit, glm::vec3 direction);

bool is_in_view(const TracedScene& scene, glm::vec3 from, glm::vec3 to);

// The depth of the solid behind a surface, or 0 for a sheet. Opposite faces are taken as one solid up to
// `sure_limit` apart where the winding can be trusted, and up to `doubtful_limit` where it cannot.
float thickness_behind(const TracedScene& scene, const Contact& contact, float sure_limit,
                       float doubtful_limit);

// One of `count` directions that cover the sphere evenly. None lies along an axis.
glm::vec3 fibonacci_direction(std::uint32_t index, std::uint32_t count);

// Whether a random walk from a surface comes to any light. It goes through doors.
bool finds_light(const TracedScene& scene, SurfacePoint surface, Sampler& sampler);

// The normal of a surface that passes within `tolerance` of a point, toward its front.
std::optional<glm::vec3> touched_face(const TracedScene& scene, glm::vec3 point, float tolerance);

// What can be seen from a point.
class Surroundings {
 public:
  static constexpr std::uint32_t ray_count = 64;

  Surroundings(const TracedScene& scene, glm::vec3 point);

  [[nodiscard]] const std::vector<Contact>& contacts() const { return contacts_; }  // Nearest first.

  // A space wider than `scale` is a room. A cautious answer needs more evidence to bury a lit place.
  [[nodiscard]] bool is_buried(float scale, bool cautious = false) const;

  [[nodiscard]] bool is_closed_above() const { return is_closed_above_; }

  // Whether the level is over the point, and nothing is under it.
  [[nodiscard]] bool is_underneath() const { return is_underneath_; }

  // Whether it shows many backs of single-sided faces, as the inside of a solid does.
  [[nodiscard]] bool shows_sure_backs() const { return fraction(&Contact::is_sure_back) > 0.3F; }

  [[nodiscard]] bool is_enclosed() const { return static_cast<float>(contacts_.size()) >= 0.85F * ray_count; }
  [[nodiscard]] bool is_dark() const;  // It must be enclosed.

 private:
  // Of the rays, those whose contact passes a test.
  template <typename Test>
  [[nodiscard]] float fraction(Test test) const {
    return static_cast<float>(std::ranges::count_if(contacts_, test)) / ray_count;
  }

  [[nodiscard]] bool is_narrower_than_beyond(float scale) const;

  const TracedScene& scene_;
  glm::vec3 point_;
  std::vector<Contact> contacts_;
  std::vector<float> chords_;
  bool is_under_ground_ = false, is_underneath_ = false, is_closed_above_ = false;
};

}  // namespace probekiln
