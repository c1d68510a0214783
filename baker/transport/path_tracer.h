// The radiance along a ray.
#pragma once

#include <functional>

#include "baker/cache/cache_change.h"
#include "baker/cache/radiance_cache.h"
#include "baker/transport/caustic_guide.h"

namespace probekiln {

// What lets paths end early. With none of it the tracer is unbiased.
struct Approximations {
  const RadianceCache* level = nullptr;

  // A ray stands for a cone, whose footprint says how much blur would go unseen. This is the width that the
  // first cone gains with distance.
  float cone_angle = 0;

  // In cells. A first ray that is shorter goes on, since its patch would fill too much of the view.
  float shortest_ray = 0;

  // Path regularisation: gloss is at least this rough, which blurs caustics.
  float regularisation = 0;

  // A first ray takes the texture and direct light of the point itself if its patch is this many times as
  // bright as is typical. Such a patch is often seen through a gap, which shows only its darker part.
  float glaring = infinity;

  const CacheChange* change = nullptr;  // Added to the cache, for a level with a door open.
};

// The first ray of a path. The caller adds what light sampling finds from the previous vertex.
struct PathStart {
  Ray ray;
  Hit hit;  // The ray's nearest.
  PathVertex previous;
  Sampler sampler;
  float cone_angle = infinity;  // If it is narrower than that of the approximations.
};

// Up to a packet of first rays, which wait for memory together.
struct StartPacket {
  RayPacket rays;
  HitPacket hits;
  Packet<float> densities;    // As in PathVertex.
  Packet<float> cone_angles;  // As in PathStart.

  // About the mean radiance of the caller's rays. A patch that is not much brighter cannot leak much, so it
  // is read with no ray to show that it is on this side of a wall.
  Packet<float> typicals;
  std::size_t count = packet_size;

  // Nor is one that an earlier ray has shown to be on this side, if it is further off than the rays' origins
  // are from each other. This is kept from packet to packet, and holds each patch's number plus one.
  float spread = 0;
  mutable std::array<std::uint32_t, 256> shown{};
  bool is_parted = false;  // A wall may run between the origins, so neither holds.

  // Gives the rest of a lane, all but its hit. Most rays end without it.
  std::function<PathStart(std::size_t)> start_of;
};

// The cone of a ray that is drawn with this density.
float cone_angle_at(float density);

// A cone no wider than this shows an image, if a blurred one.
constexpr float image_cone = 0.1F;

// What the rays are for, which decides where indirect light starts, and so what the `bounce` factors scale.
// The value is how many reflections leave light direct. A cache holds each lamp's factor, and not the
// level's.
enum class Served { cache = -1, receiver, eye };

class PathTracer {
 public:
  // Only an unbiased tracer follows the guide, which must outlive it.
  explicit PathTracer(const TracedScene& scene, const Approximations& approximations = {},
                      const CausticGuide* caustics = nullptr)
      : scene_(scene), approximations_(approximations), caustics_(caustics) {}

  [[nodiscard]] PathTracer unbiased() const { return PathTracer(scene_, {}, caustics_).serving(served_); }
  [[nodiscard]] PathTracer serving(Served served) const {
    PathTracer copy = *this;
    copy.served_ = served;
    return copy;
  }
  [[nodiscard]] PathTracer in(const TracedScene& scene, const CacheChange* change) const {
    PathTracer other = PathTracer(scene, approximations_, caustics_).serving(served_);
    other.approximations_.change = change;
    return other;
  }

  // Its paths do not branch on the light that they find, so they keep in step in two states of a level.
  [[nodiscard]] PathTracer for_differences() const {
    PathTracer copy = *this;
    copy.approximations_.glaring = infinity;
    return copy;
  }

  // Its paths take the look of the first patch that they meet, however near.
  [[nodiscard]] PathTracer blurred() const {
    PathTracer copy = *this;
    copy.approximations_.cone_angle = infinity;
    copy.approximations_.shortest_ray = 0;
    return copy;
  }

  [[nodiscard]] Served served() const { return served_; }
  [[nodiscard]] float bounce() const { return served_ == Served::cache ? 1 : scene_.geometry.scene().bounce; }
  [[nodiscard]] const TracedScene& scene() const { return scene_; }
  [[nodiscard]] const RadianceCache* level() const { return approximations_.level; }
  [[nodiscard]] bool is_unbiased() const { return approximations_.level == nullptr; }

  // One sample of the light that comes back along each ray. The twins are of the cache's noise.
  [[nodiscard]] Packet<Twinned> radiances(const StartPacket& starts) const;
  [[nodiscard]] glm::vec3 radiance(const PathStart& start) const;

  // Toward the lights that mirrors show or, with a cache, toward the slits that light a dark room. Callers
  // draw their first rays by the cosine, or evenly for a probe. They scale those by Lobes::share_of_others(),
  // and add a sample of the rest. Where there are no lobes that changes nothing.
  [[nodiscard]] Lobes lobes_at(glm::vec3 position) const {
    if (level()) return level()->lobes_at(position);
    return caustics_ ? caustics_->at(position) : Lobes();
  }
  [[nodiscard]] LightSample sample_lobes(const Receiver& receiver, Sampler sampler) const;

 private:
  // Each returns a bit for each ray whose radiance it has found. `glaring` gets one for each that is so.
  std::uint32_t read_sky(const StartPacket& starts, Packet<Twinned>& radiances) const;
  std::uint32_t read_looks(const StartPacket& starts, Packet<Twinned>& radiances,
                           std::uint32_t& glaring) const;

  const TracedScene& scene_;
  Approximations approximations_;
  const CausticGuide* caustics_;
  Served served_ = Served::receiver;
};

// Calls visit(LightSample, arriving) for a sample of each of these kinds of light that reaches the surface.
// `arriving` is its amount after shadows, weighed against rays that are drawn by the cosine about `normal`.
template <typename Visit>
void sample_arriving_light(const TracedScene& scene, const SurfacePoint& surface, glm::vec3 normal,
                           LightKinds kinds, Sampler& sampler, Visit visit) {
  const Receiver receiver{surface.above(), normal};
  scene.sample_lights(receiver, kinds, sampler, [&](const LightSample& light) {
    const float cosine = glm::dot(light.direction, normal);
    if (!light || cosine <= 0 || glm::dot(light.direction, surface.normal) <= 0) return;
    const glm::vec3 passed = scene.transmittance(receiver.position, light);
    if (passed != glm::vec3(0))
      visit(light, light.amount * passed * light.weight_against(cosine_density(cosine)));
  });
}

// What one sample of each of these kinds of light reflects off a surface, weighed against its own sampler.
glm::vec3 reflected_light(const TracedScene& scene, const SurfacePoint& surface, const Bsdf& bsdf,
                          LightKinds kinds, Sampler& sampler, bool is_indirect = false);

}  // namespace probekiln
