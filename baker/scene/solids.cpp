// No one sign marks a solid. Back faces are what an inside-out room shows too, and darkness is what a sealed
// room has. So a place counts as buried only when two signs agree. Calling a solid open does little harm,
// since a probe there sees nothing outside it.
#include "baker/scene/solids.h"

#include "baker/math/quantile.h"

namespace probekiln {
namespace {

constexpr int longest_walk = 24;
constexpr std::size_t walks = 4, looks_beyond = 9;

}  // namespace

std::optional<Contact> first_contact(const TracedScene& scene, glm::vec3 origin, glm::vec3 direction,
                                     float length, std::uint32_t ray_mask) {
  return contact_at(scene, scene.intersector.nearest(Ray{origin, direction, length, ray_mask}), direction);
}

std::optional<Contact> contact_at(const TracedScene& scene, const Hit& hit, glm::vec3 direction) {
  if (!hit) return {};
  return Contact{scene.geometry.surface_point(hit, direction), hit.distance,
                 scene.geometry.parts()[hit.part].material};
}

bool is_in_view(const TracedScene& scene, glm::vec3 from, glm::vec3 to) {
  return from == to || !scene.intersector.is_blocked({from, to - from, 1, mask::solid});
}

float thickness_behind(const TracedScene& scene, const Contact& contact, float sure_limit,
                       float doubtful_limit) {
  const SurfacePoint& near = contact.surface;

  const auto far =
      first_contact(scene, near.below(), -near.normal, contact.is_sure_front() ? sure_limit : doubtful_limit);
  if (!far || far->surface.is_front == near.is_front) return 0;
  return near.is_front || glm::dot(far->surface.normal, near.normal) > 0.9F ? far->distance : 0;
}

glm::vec3 fibonacci_direction(std::uint32_t index, std::uint32_t count) {
  const auto at = static_cast<double>(index) + 0.5;
  return sample_sphere({std::fmod(at * std::numbers::phi, 1), at / count});
}

bool finds_light(const TracedScene& scene, SurfacePoint surface, Sampler& sampler) {
  const Intersector through_doors = scene.intersector.with(doors_gone);
  for (int step = 0; step < longest_walk; ++step) {
    bool lit = false;
    scene.sample_lights({surface.above(), surface.normal}, lights::all, sampler,
                        [&](const LightSample& light) {
                          lit = lit || (light && glm::dot(light.direction, surface.normal) > 0 &&
                                        scene.transmittance(surface.above(), light) != glm::vec3(0));
                        });
    if (lit) return true;
    const Ray ray{surface.above(), Frame(surface.normal).to_world(sample_cosine(sampler.next2())), infinity,
                  mask::solid};
    const Hit hit = through_doors.nearest(ray);
    if (!hit) return true;
    surface = scene.geometry.surface_point(hit, ray.direction);
    if (scene.weighted_emission({{ray.origin, {}}, infinity}, hit, surface) != glm::vec3(0)) return true;
  }
  return false;
}

std::optional<glm::vec3> touched_face(const TracedScene& scene, glm::vec3 point, float tolerance) {
  const float reach = std::max(tolerance, 2e-6F * max_component(glm::abs(point)));
  const Frame askew(fibonacci_direction(2, 7));
  for (const glm::vec3& direction : {askew.x, askew.y, askew.z}) {
    const auto contact = first_contact(scene, point - direction * reach, direction, 2 * reach);
    if (contact) return contact->surface.is_front ? contact->surface.normal : -contact->surface.normal;
  }
  return {};
}

Surroundings::Surroundings(const TracedScene& scene, glm::vec3 point) : scene_(scene), point_(point) {
  int steep = 0, hits_above = 0, backs_above = 0, hits_below = 0;
  for (std::uint32_t i = 0; i < ray_count / 2; ++i) {
    const glm::vec3 up = fibonacci_direction(i, ray_count);
    const auto above = first_contact(scene, point, up), below = first_contact(scene, point, -up);
    if (above) contacts_.push_back(*above);
    if (below) contacts_.push_back(*below);
    chords_.push_back(above && below ? above->distance + below->distance : infinity);
    if (up.y < 0.3F) continue;
    ++steep;
    hits_above += above ? 1 : 0;
    backs_above += above && !above->surface.is_front ? 1 : 0;
    hits_below += below ? 1 : 0;
  }
  is_under_ground_ = hits_below == 0 && backs_above >= steep * 3 / 4;
  is_underneath_ = hits_below == 0 && hits_above >= steep * 3 / 5;
  is_closed_above_ = hits_above == steep;
  std::ranges::stable_sort(contacts_, {}, &Contact::distance);
}

bool Surroundings::is_dark() const {
  for (std::size_t walk = 0; walk < walks; ++walk) {
    Sampler sampler(hash(0, glm::dvec3(point_)), static_cast<std::uint32_t>(walk));
    if (finds_light(scene_, contacts_[(2 * walk + 1) * contacts_.size() / (2 * walks)].surface, sampler))
      return false;
  }
  return true;
}

// The inside of a wall is narrower than the rooms around it. A narrow room is wider than its walls.
bool Surroundings::is_narrower_than_beyond(float scale) const {
  const float width = quantile(chords_, 0.25F);
  if (width > 1.5F * scale) return false;
  std::vector<float> beyond;
  for (std::size_t i = 0; i < looks_beyond; ++i) {
    const SurfacePoint& surface = contacts_[i * contacts_.size() / looks_beyond].surface;
    const auto next = first_contact(scene_, surface.below(), -surface.normal);
    beyond.push_back(next ? next->distance : infinity);
  }
  return quantile(beyond, 0.6F) > 2 * width;
}

bool Surroundings::is_buried(float scale, bool cautious) const {
  if (is_under_ground_ && !cautious) return true;
  if (!is_enclosed()) return false;
  const float backs = fraction([](const Contact&c) { return !c.surface.is_front; }),
              sure_backs = fraction(&Contact::is_sure_back);
  // The inside of a cushion has other parts of the sofa close around it, but is too small for a room.
  const bool is_pocket = quantile(chords_, 0.25F) < 0.75F * scale;
  if (!is_narrower_than_beyond(scale)) return (is_pocket ? backs : sure_backs) >= 0.6F && is_dark();
  return (cautious ? sure_backs >= 0.9F : backs >= 0.6F) || ((!cautious || backs >= 0.6F) && is_dark());
}

}  // namespace probekiln
