// Shadow rays from the places that a grid lights.
#include <map>

#include "baker/cpu/parallel.h"
#include "baker/grid/fit/seen_places.h"
#include "baker/grid/trace_changes.h"

namespace probekiln {
namespace {

// In cells: a probe this near to a leaf's shadow gets points, so that all which that shadow touches have
// their whole surroundings.
constexpr float shadow_margin = 3;

class ShadowSeer {
 public:
  // `lamp` is null for the main sun.
  ShadowSeer(const BlockJob& job, const Lattice& lattice, const ProbeSite& site, const Lamp* lamp)
      : scene_(job.tracer.scene()),
        lattice_(lattice),
        site_(site),
        lamp_(lamp),
        key_(hash(hash(job.settings.seed, 5), job.spec.position(site.cell))) {}

  [[nodiscard]] bool is_near_shadow_of(const OpenDoor& door) const {
    Ray ray{site_.position, lamp_ ? glm::vec3(0) : scene_.sun->toward};
    float margin = shadow_margin * lattice_.cell_size;
    if (lamp_ && lamp_->light().type == LightType::directional) {
      ray.direction = lamp_->light().rotation * glm::vec3(0, 0, 1);
    } else if (lamp_) {
      ray = {site_.position, lamp_->bounds().corners[0] - site_.position, 1};
      margin += lamp_->bounds().radius;
    }
    return door.leaves.meet(ray, margin);
  }

  // With no door, they are all shut.
  void look_around(const OpenDoor* door, ShadowPoints& found) const {
    std::array<bool, 2> has_seen{};
    for (std::uint32_t eye = 0; eye < (has_seen[0] && has_seen[1] ? glancing.eyes_at_an_edge : glancing.eyes);
         ++eye) {
      visit_seen_places(scene_, lattice_, site_, key_, eye,
                        [&](glm::vec3 cells, const SurfacePoint& surface, Sampler& sampler) {
                          const Receiver from{surface.above(), surface.normal};
                          const glm::vec2 u = sampler.next2();
                          const LightSample light =
                              lamp_ ? lamp_->sample(from, u) : scene_.sample_sun(from.position, u);
                          if (!light || !(from.is_probe() || glm::dot(light.direction, from.normal) > 0))
                            return;
                          const glm::vec3 shut = scene_.transmittance(from.position, light);
                          const glm::vec3 passed =
                              door && door->leaves.meet({from.position, light.direction, light.distance})
                                  ? door->scene.transmittance(from.position, light)
                                  : shut;
                          if (passed != shut)
                            found.changed.push_back(static_cast<std::uint32_t>(found.points.size()));
                          found.points.push_back({.cells = cells, .normal = from.normal, .sunlight = passed});
                          has_seen[passed == glm::vec3(0) ? 0 : 1] = true;
                        });
    }
  }

 private:
  const TracedScene& scene_;
  const Lattice& lattice_;
  const ProbeSite& site_;
  const Lamp* lamp_;
  std::uint64_t key_;
};

}  // namespace

std::vector<ShadowPoints> find_shadow_points(const BlockJob& job, const Shadowmask& shadowmask) {
  const bool has_sun = job.spec.dering && job.tracer.scene().sun && !job.doors.empty();
  const Lattice lattice(job.tracer.scene().geometry, job.spec);
  const std::vector<std::uint32_t>& probes = job.layout.blocks[job.block];
  std::vector<std::vector<ShadowPoints>> found(has_sun || !shadowmask.empty() ? probes.size() : 0);
  parallel_each(found.size(), [&](std::size_t i) {
    job.progress.check();
    const ProbeSite& site = job.layout.sites[probes[i]];
    for (std::uint32_t channel = 0; channel <= ShadowPoints::of_sun; ++channel) {
      const bool is_sun = channel == ShadowPoints::of_sun;
      const Lamp* lamp = is_sun ? nullptr : shadowmask.lamp_at(channel, site.position);
      if (!is_sun && !lamp) lamp = shadowmask.lamp_at(channel, site.position, lattice.cell_size);
      if (is_sun ? !has_sun : !lamp) continue;
      const ShadowSeer seer(job, lattice, site, lamp);
      if (lamp) seer.look_around(nullptr, found[i].emplace_back(ShadowPoints{no_door, channel}));
      for (const OpenDoor& door : job.doors) {
        if (seer.is_near_shadow_of(door))
          seer.look_around(&door, found[i].emplace_back(ShadowPoints{door.number, channel}));
      }
    }
  });
  ShadowPointLists lists;
  for (const std::vector<ShadowPoints>& some : found) {
    for (const ShadowPoints& more : some) lists.add(more);
  }
  return std::move(lists.lists);
}

}  // namespace probekiln
