// A group doubles its samples of a door's change until the filter can take the noise that is left.
#include "baker/lightmap/site_changes.h"

#include <map>

namespace probekiln {
namespace {

constexpr struct {
  std::uint32_t first_samples = 2;  // Of each half.
  // Likewise, times the inverse square of the target: the most for a texel that has many to share with.
  float most_samples = 0.025F;
  float noise = 0.6F;  // Times the target, after the filter.
  float bounce_support = 160, direct_support = 24;
  float of_a_chart = 0.25F;  // The most that one texel is shared with, or the chart would be one colour.
  float least_share = 0.1F;  // As for a probe.
  float negligible = 0.1F;   // Times the target.
  float dim = 1.0F / 16;     // Of the cache's dim light. Darker places are held to the noise of this much.
  float doorway_texels = 1.5F;
  // Shadow rays to a lamp that has a size: at first, and in its penumbra.
  std::uint32_t first_shadows = 8, most_shadows = 64;
} altering;

// The least count, from the one given, that goes through every site alike.
std::uint32_t whole_rounds(std::uint32_t count, std::span<const Site> sites) {
  return static_cast<std::uint32_t>((count + sites.size() - 1) / sites.size() * sites.size());
}

// One kind of light at one site, as two halves.
struct Halves {
  std::array<glm::vec3, 2> sums{};
  std::uint32_t count = 0;

  [[nodiscard]] glm::vec3 mean() const {
    return (sums[0] + sums[1]) / static_cast<float>(2 * std::max(count, 1U));
  }
  [[nodiscard]] float error() const {
    return mean_component(sums[0] - sums[1]) / static_cast<float>(2 * std::max(count, 1U));
  }
};

class GroupChange {
 public:
  GroupChange(const SiteJob& job, const OpenDoor& door, std::span<const SiteSet> sets, const SiteGroup& group,
              std::span<const SurfaceTexel> texels)
      : job_(job), door_(door), group_(group) {
    for (const std::uint32_t member : group.members) {
      const std::vector<Site>& sites = sets[member].sites;
      sites_.push_back(
          {&sites, hash(hash(job.settings.seed, door.number), glm::dvec3(sites[0].origin)),
           mean_component(texels[member].direct.irradiance),
           door.leaves.is_by_a_shut_leaf(sites[0].origin, altering.doorway_texels * sets[member].width)});
      shut_bounce_ +=
          mean_component(texels[member].bounce.irradiance) / static_cast<float>(group.members.size());
    }
  }

  // Empty if it is negligible.
  std::vector<TexelChange> trace() {
    const float target = job_.settings.target_error;
    const float most = altering.most_samples / square(target) * (group_.is_seen ? 1 : 0.25F) *
                       std::sqrt(altering.bounce_support / support(altering.bounce_support));
    std::uint32_t direct = altering.first_samples, bounce = altering.first_samples;
    for (bool is_done = false; !is_done;) {
      job_.progress.check();
      for (SiteChange& site : sites_) sample(site, direct, bounce);
      weigh();
      const float allowed = square(altering.noise * target) * std::clamp(share_, altering.least_share, 1.0F);
      is_done = true;
      const auto refine = [&](std::uint32_t& count, float variance, float most_support) {
        if (static_cast<float>(count) >= most ||
            !(variance >
              allowed * std::min(most_support, std::max(altering.of_a_chart * group_.support, 1.0F))))
          return;
        count *= 2;
        is_done = false;
      };
      refine(direct, direct_variance_, altering.direct_support);
      refine(bounce, bounce_variance_, altering.bounce_support);
    }
    std::vector<TexelChange> changes;
    for (std::size_t i = 0; share_ > altering.negligible * target && i < sites_.size(); ++i) {
      const SiteChange& site = sites_[i];
      const auto light = [&](const Halves& halves, float variance) {
        return NoisyChange{halves.mean(), std::max(square(halves.error()), variance * square(level_of(site))),
                           std::sqrt(variance)};
      };
      changes.push_back({group_.members[i], light(site.direct, direct_variance_),
                         light(site.bounce, bounce_variance_), site.is_in_doorway});
    }
    return changes;
  }

 private:
  struct SiteChange {
    const std::vector<Site>* sites;
    std::uint64_t key;
    float shut_direct;
    bool is_in_doorway;
    Halves direct, bounce;
  };

  [[nodiscard]] float support(float most) const { return std::clamp(group_.support, 1.0F, most); }

  [[nodiscard]] Receiver receiver_at(const Site& site) const {
    return {door_.leaves.out_of_leaves(door_.scene, site.origin), site.normal};
  }

  // Both halves go through every site alike, so that a sharp shadow has no noise.
  void sample(SiteChange& own, std::uint32_t direct, std::uint32_t bounce) const {
    const TracedScene& scene = job_.tracer.scene();
    const std::vector<Site>& sites = *own.sites;
    direct = whole_rounds(direct, sites);
    for (std::uint32_t half = 0; half < 2; ++half) {
      const std::uint64_t key = hash(own.key, half);
      for (std::uint32_t i = own.direct.count; i < direct; ++i) {
        const Receiver receiver = receiver_at(sites[i % sites.size()]);
        Sampler sampler(~key, i);
        scene.sample_baked_lights(receiver, sampler, [&](const LightSample& light) {
          own.direct.sums[half] +=
              door_.direct_change(scene, receiver, light) * glm::dot(light.direction, receiver.normal);
        });
      }
      if (own.bounce.count == bounce) continue;
      const Receiver receiver = receiver_at(sites[hash(key, bounce) % sites.size()]);
      door_.sample_rays(job_.tracer, receiver, key, own.bounce.count, bounce,
                        [&](glm::vec3 direction, glm::vec3 amount) {
                          own.bounce.sums[half] += amount * glm::dot(direction, receiver.normal);
                        });
    }
    own.direct.count = direct;
    own.bounce.count = bounce;
  }

  // Noise is relative to this.
  [[nodiscard]] float level_of(const SiteChange& site) const {
    const RadianceCache* level = job_.tracer.level();
    return std::max(site.shut_direct + mean_component(site.direct.mean()), 0.0F) +
           std::max({shut_bounce_ + bounce_change_, std::abs(bounce_change_) / 8,
                     level ? altering.dim * level->dim_irradiance : 0, 1e-30F});
  }

  void weigh() {
    const float each = 1 / static_cast<float>(sites_.size());
    bounce_change_ = share_ = direct_variance_ = bounce_variance_ = 0;
    for (const SiteChange& site : sites_) bounce_change_ += mean_component(site.bounce.mean()) * each;
    for (const SiteChange& site : sites_) {
      const float level = level_of(site);
      share_ += (std::abs(bounce_change_) + mean_component(glm::abs(site.direct.mean()))) / level * each;
      direct_variance_ += square(std::min(std::abs(site.direct.error()) / level, 1e6F)) * each;
      bounce_variance_ += square(std::min(std::abs(site.bounce.error()) / level, 1e6F)) * each;
    }
  }

  const SiteJob& job_;
  const OpenDoor& door_;
  const SiteGroup& group_;
  std::vector<SiteChange> sites_;
  float shut_bounce_ = 0, bounce_change_ = 0;
  float share_ = 0, direct_variance_ = 0, bounce_variance_ = 0;  // Relative.
};

// The fraction of a lamp that a site sees: with no door, and with each that changes it.
std::map<std::uint32_t, float> seen_fractions(const TracedScene& scene, std::span<const OpenDoor> doors,
                                              const Lamp& lamp, std::span<const Site> sites,
                                              std::uint64_t key) {
  std::map<std::uint32_t, float> sums = {{no_door, 0}};
  float lit = 0;
  for (std::size_t i = 0, count = whole_rounds(lamp.is_sharp() ? 1 : altering.first_shadows, sites);
       i < count; ++i) {
    const Site& site = sites[i % sites.size()];
    const LightSample light =
        lamp.sample({site.origin, site.normal}, Sampler(key, static_cast<std::uint32_t>(i)).next2());
    const float cosine = glm::dot(light.direction, site.normal);
    if (light && cosine > 0) {
      const glm::vec3 origin = site.shadow_origin(cosine);
      const float shut = mean_component(scene.transmittance(origin, light));
      ++lit;
      sums[no_door] += shut;
      for (const OpenDoor& door : doors) {
        if (!door.leaves.meet({origin, light.direction, light.distance})) continue;
        const float change = mean_component(door.scene.transmittance(origin, light)) - shut;
        if (change != 0) sums[door.number] += change;
      }
    }
    const auto is_partial = [lit](const auto& sum) { return sum.second != 0 && std::abs(sum.second) != lit; };
    if (i + 1 == count && !lamp.is_sharp() && std::ranges::any_of(sums, is_partial))
      count = whole_rounds(altering.most_shadows, sites);
  }
  for (auto& sum : sums) sum.second /= std::max(lit, 1.0F);
  return sums;
}

}  // namespace

std::vector<PartChange> trace_site_changes(const SiteJob& job, std::span<const OpenDoor> doors,
                                           const Shadowmask& shadowmask, std::span<const SiteSet> sets,
                                           const SiteGroup& group, std::span<const SurfaceTexel> texels) {
  std::map<std::uint32_t, PartChange> by_door;
  std::vector<Receiver> receivers;
  for (const std::uint32_t member : group.members) {
    const std::vector<Site>& sites = sets[member].sites;
    receivers.push_back({sites[0].origin, sites[0].normal});
    for (std::uint32_t channel = 0; channel < changes::mask_channels; ++channel) {
      const Lamp* lamp = shadowmask.lamp_at(channel, sites[0].origin);
      if (!lamp) continue;
      for (const auto& [door, fraction] :
           seen_fractions(job.tracer.scene(), doors, *lamp, sites,
                          hash(job.settings.seed, glm::dvec3(sites[0].origin)))) {
        if (fraction != 0) by_door[door].shadows.push_back({member, channel, fraction});
      }
    }
  }
  for (const OpenDoor* door : doors_around(doors, job.tracer, receivers,
                                           hash(job.settings.seed, glm::dvec3(receivers[0].position)))) {
    std::vector<TexelChange> light = GroupChange(job, *door, sets, group, texels).trace();
    if (!light.empty()) by_door[door->number].light = std::move(light);
  }
  std::vector<PartChange> changes;
  changes.reserve(by_door.size());
  for (auto& [door, change] : by_door) changes.emplace_back(std::move(change)).door = door;
  return changes;
}

}  // namespace probekiln
