// Light sampling and guided rays each get samples in proportion to their noise, in rounds that double.
#include "baker/lightmap/light_sites.h"

#include "baker/transport/guided_rays.h"

namespace probekiln {
namespace {

constexpr struct {
  std::uint32_t first_samples = 16, first_rays = 16;
  // A texel this many times darker than its group is held to the noise of one that bright.
  float darkest_texel = 32;
  // The most sites that the filter is counted on to share among. Direct light has sharp shadows to keep.
  float bounce_support = 64, direct_support = 9;
  // Below this target it is counted on for fewer, since it also blurs detail that is as faint as the noise.
  double usual_target = 0.02;
  // The caps on each kind of sample, times the inverse square of the target error: for a texel of a large
  // chart at the least effort, and for any site.
  double texel_cap = 0.09, highest_cap = 50, reference_cap = 200;
  double unseen_effort = 0.25;
  // A texel takes another round while it wants this many times the samples that it has.
  double shortfall = 1.3;
  // Rays that have missed a small bright thing seem quiet, so a group takes enough to have met it several
  // times. That is this many times the variance that the cache found there or, where there is none, times the
  // inverse square of the target error.
  double rays_a_variance = 48, unaided_rays = 4;
  // One that the filter would leave this many times noisier than the target counts as capped.
  double capped_noise = 2.5;
  float near = 12;  // In texels, for the openness.
  // Light from near the horizon would otherwise make the slope as noisy as a tangent.
  float least_sloped_cosine = 0.2F;
} metering;

struct Mean {
  glm::dvec3 sum{0};
  glm::vec3 slope{0};
  double squares = 0;
  std::uint32_t count = 0;

  // Returns the amount.
  glm::vec3 tilt(glm::vec3 amount, glm::vec3 direction, glm::vec3 normal) {
    const float cosine = glm::dot(direction, normal);
    slope += (direction - normal * cosine) *
             (mean_component(amount) / std::max(cosine, metering.least_sloped_cosine));
    return amount;
  }
  void add(glm::vec3 value) {
    sum += value;
    squares += std::pow(static_cast<double>(mean_component(value)), 2);
  }
  [[nodiscard]] double brightness() const { return (sum.x + sum.y + sum.z) / (3.0 * std::max(count, 1U)); }

  // Of one sample.
  [[nodiscard]] double variance() const {
    return std::max(squares / std::max(count, 1U) - brightness() * brightness(), 0.0);
  }

  [[nodiscard]] SampledLight light(double relative_variance) const {
    const double samples = std::max(count, 1U);
    return {sum / samples, slope / static_cast<float>(samples),
            static_cast<float>(std::min(variance() / samples, 1e36)),
            static_cast<float>(std::sqrt(relative_variance / samples))};
  }
};

struct Estimate {
  const SiteSet* set;
  std::uint64_t key;
  Mean direct, bounce;
  float weights = 0, nearness = 0, nearness_squares = 0;  // Of its rays.
};

// The share of cosine-weighted directions about the smooth normal that are above the face.
float share_above(const Site& site) {
  return (1 + glm::dot(site.normal, site.face_normal)) / 2;
}

class GroupEstimate {
 public:
  GroupEstimate(const SiteJob& job, std::span<const SiteSet> sets, const SiteGroup& group)
      : job_(job), scene_(job.tracer.scene()), group_(group) {
    float area = 0;
    for (const std::uint32_t member : group.members) {
      estimates_.push_back(
          {&sets[member], hash(job.settings.seed, glm::dvec3(sets[member].sites[0].origin))});
      area += square(sets[member].width) / static_cast<float>(group.members.size());
      box_.add(sets[member].sites[0].origin);
    }
    width_ = std::sqrt(area);
    const RadianceCache* level = job.tracer.level();
    for (std::size_t i = 0; level && patch_ == Patch::none && i < estimates_.size();
         i += 1 + estimates_.size() / 4) {
      const Site& site = estimates_[i].set->sites[0];
      patch_ = level->map.find({site.origin, site.face_normal, 0, true});
    }
    if (patch_ != Patch::none) first_typical_ = brightness(level->bounces[patch_]) / pi;
  }

  std::uint64_t light(std::span<SurfaceTexel> texels) {
    if (job_.spec.has_irradiance) refine();

    const double pooled = direct_variance(), bounce = bounce_variance();
    for (std::size_t i = 0; i < estimates_.size(); ++i) {
      job_.progress.check();
      const Estimate& estimate = estimates_[i];
      SurfaceTexel& texel = texels[group_.members[i]];
      texel.is_seen = is_seen();
      if (job_.spec.occlusion_distance > 0) measure_occlusion(estimate, texel);
      if (!job_.spec.has_irradiance) continue;
      texel.direct = estimate.direct.light((direct_variance(estimate) + pooled) / 2);
      texel.bounce = estimate.bounce.light(bounce);
      const float hidden = estimate.nearness / (estimate.weights + 1e-9F);
      texel.openness = 1 - hidden;
      texel.openness_variance = estimate.nearness_squares * (1 - hidden) / square(estimate.weights + 1e-9F);
      texel.is_capped =
          is_seen() && is_at_cap_ && job_.spec.effort > 1 &&
          square(texel.bounce.noise) > std::pow(metering.capped_noise * noise(), 2) * group_.support;
    }
    return paths_;
  }

 private:
  [[nodiscard]] double noise() const {
    return job_.tracer.is_unbiased() ? job_.settings.target_texel_noise() : job_.settings.target_error;
  }

  [[nodiscard]] double support(double most) const {
    const double usual = metering.bounce_support * std::pow(noise() / metering.usual_target, 2);
    return std::min({1.0 * group_.support, most, std::max(usual, 1.0)});
  }

  // Few rays land where there is no patch, and so few looks do.
  [[nodiscard]] bool is_seen() const {
    return group_.is_seen && (patch_ != Patch::none || !job_.tracer.level());
  }

  // A small chart has little to share with, and a vertex may stand for many texels.
  [[nodiscard]] std::uint32_t cap() const {
    const SurfaceSpec& spec = job_.spec;
    const double texels =
        spec.is_mapped() ? 1 : std::max(square(width_ / (spec.texel_width + 1e-30F)), 0.25F);
    const double usual = metering.texel_cap * spec.effort * texels *
                         (is_seen() ? 1 : metering.unseen_effort) *
                         std::cbrt(std::max(metering.bounce_support / group_.support, 1.0F));
    const double factor =
        job_.tracer.is_unbiased() ? metering.reference_cap : std::min(usual, metering.highest_cap);
    return static_cast<std::uint32_t>(
        std::clamp(factor / square(job_.settings.target_error), 2.0 * metering.first_rays, 1e9));
  }

  [[nodiscard]] double fewest_rays() const {
    // The cache covers what light can reach.
    const double all =
        patch_ != Patch::none ? metering.rays_a_variance * square(job_.tracer.level()->held[patch_].deviation)
        : job_.tracer.level() && !group_.is_seen ? 0
                                                 : metering.unaided_rays / square(job_.settings.target_error);
    return all / std::max<double>(static_cast<double>(estimates_.size()), group_.support);
  }

  // Noise is relative to this. The group's bounce light stands in for the site's own, which is too noisy.
  [[nodiscard]] double level_of(const Estimate& estimate) const {
    return std::max(estimate.direct.brightness() + bounce_level_,
                    (direct_level_ + bounce_level_) / metering.darkest_texel) +
           1e-30;
  }
  [[nodiscard]] double direct_variance(const Estimate& estimate) const {
    return estimate.direct.variance() / std::pow(level_of(estimate), 2);
  }
  template <typename Value>
  [[nodiscard]] double mean_of(Value value) const {
    double sum = 0;
    for (const Estimate& estimate : estimates_) sum += value(estimate);
    return sum / static_cast<double>(estimates_.size());
  }
  [[nodiscard]] double direct_variance() const {
    return mean_of([this](const Estimate& estimate) { return direct_variance(estimate); });
  }
  [[nodiscard]] double bounce_variance() const {
    return mean_of([this](const Estimate& estimate) {
      return estimate.bounce.variance() / std::pow(level_of(estimate), 2);
    });
  }
  void measure_levels() {
    direct_level_ = mean_of([](const Estimate& estimate) { return estimate.direct.brightness(); });
    bounce_level_ = mean_of([](const Estimate& estimate) { return estimate.bounce.brightness(); });
  }

  // A site that has so far missed a small bright thing seems less noisy than it is, so its group has a say.
  void refine() {
    const std::uint32_t most = cap();
    const double fewest = fewest_rays(), allowed = noise() * noise() / 2;
    for (Estimate& estimate : estimates_) sample_lights(estimate, metering.first_samples);
    sample_rays(metering.first_rays);
    for (bool is_first = true;; is_first = false) {
      const std::uint32_t taken = estimates_[0].bounce.count;
      const double wanted =
          std::max(bounce_variance() / (allowed * support(metering.bounce_support)), fewest);
      is_at_cap_ = taken >= most;
      if (is_at_cap_ || !(metering.shortfall * taken < wanted)) break;
      // The first rays were not guided, and would be most of the noise.
      if (is_first && std::min<double>(wanted, most) > 8.0 * taken) {
        for (Estimate& estimate : estimates_) estimate = {estimate.set, estimate.key + 1, estimate.direct};
      }
      sample_rays(std::min(2 * taken, most));
    }
    for (bool is_done = false; !is_done; measure_levels()) {
      is_done = true;
      const double pooled = direct_variance();
      for (Estimate& estimate : estimates_) {
        const std::uint32_t taken = estimate.direct.count;
        const double wanted =
            (direct_variance(estimate) + pooled) / (2 * allowed * support(metering.direct_support));
        if (taken >= most || !(metering.shortfall * taken < wanted)) continue;
        sample_lights(estimate, std::min(2 * taken, most));
        is_done = false;
      }
    }
  }

  void sample_lights(Estimate& estimate, std::uint32_t until) {
    job_.progress.check();
    const std::vector<Site>& sites = estimate.set->sites;
    const std::uint64_t key = hash(job_.settings.seed, glm::dvec3(-sites[0].origin));
    // Every site gets as many, so that a sharp shadow has no noise.
    until = static_cast<std::uint32_t>((until + sites.size() - 1) / sites.size() * sites.size());
    for (Mean& mean = estimate.direct; mean.count < until; ++mean.count, ++paths_) {
      const Site& site = sites[mean.count % sites.size()];
      Sampler sampler(key, mean.count);
      glm::vec3 sum(0);
      const auto add = [&](const LightSample& light) {
        const float cosine = glm::dot(light.direction, site.normal);
        if (!light || cosine <= 0) return;
        const glm::vec3 origin = site.shadow_origin(cosine);
        if (origin == site.origin && glm::dot(light.direction, site.face_normal) <= 0) return;
        sum += mean.tilt(light.amount * cosine * light.weight_against(cosine_density(cosine)) *
                             scene_.transmittance(origin, light),
                         light.direction, site.normal);
      };
      scene_.sample_baked_lights({site.origin, site.normal}, sampler, add);
      mean.add(sum);
    }
  }

  void sample_rays(std::uint32_t until) {
    struct Note {
      Estimate* estimate;
      const Site* site;
      std::uint32_t index;
    };
    const Guide::Warp warp = guide_.warp();

    auto rays = guide_rays<Note>(
        job_.tracer, warp, glm::length(box_.size()), true, [&](const Note& note, const GuidedRay& ray) {
          Estimate& estimate = *note.estimate;
          guide_.learn(ray.draw, std::min(brightness(ray.radiance), 1e15F));
          glm::vec3 amount = estimate.bounce.tilt(
              ray.radiance * (pi * ray.draw.weight / share_above(*note.site)), ray.direction, ray.normal);
          if (const LightSample aimed =
                  job_.tracer.sample_lobes({ray.origin, ray.normal}, {~estimate.key, note.index}))
            amount += estimate.bounce.tilt(aimed.amount * glm::dot(aimed.direction, ray.normal),
                                           aimed.direction, ray.normal);
          estimate.bounce.add(amount);
          const float nearness =
              ray.draw.weight * std::max(1 - ray.distance / (metering.near * estimate.set->width), 0.0F);
          estimate.weights += ray.draw.weight;
          estimate.nearness += nearness;
          estimate.nearness_squares += square(nearness);
        });
    rays.set_parted(group_.is_parted);
    const int axis = (major_axis(estimates_[0].set->sites[0].normal) + 1) % 3;
    for (Estimate& estimate : estimates_) {
      job_.progress.check();
      const std::vector<Site>& sites = estimate.set->sites;
      const auto typical = static_cast<float>(level_of(estimate) / pi);
      for (std::uint32_t& i = estimate.bounce.count; i < until; ++i, ++paths_) {
        const Site& site = sites[hash(estimate.key, i) % sites.size()];
        const Frame frame =
            std::abs(site.normal[axis]) < 0.99F ? Frame(site.normal, axis) : Frame(site.normal);
        rays.push({site.origin, frame, site.face_normal, bounce_level_ > 0 ? typical : first_typical_},
                  {estimate.key, i}, {&estimate, &site, i});
      }
    }
    rays.flush();
    measure_levels();
  }

  // The cosine-weighted fraction of directions that are clear for the distance. Its variance comes from the
  // difference between two halves, which errs high.
  void measure_occlusion(const Estimate& estimate, SurfaceTexel& texel) {
    const std::vector<Site>& sites = estimate.set->sites;
    const auto count = std::bit_ceil(
        static_cast<std::uint32_t>(std::max(3 / std::pow(job_.settings.target_error, 1.3F), 32.0F)));
    const std::uint32_t round = count / 4;
    float clear = 0, first_half = 0;
    for (std::uint32_t i = 0; i < count; ++i, ++paths_) {
      if (i > 0 && i == round && clear == static_cast<float>(i)) return;
      if (i == count / 2) first_half = clear;
      const Site& site = sites[i * sites.size() / round % sites.size()];
      // A smooth normal can send a ray into its own face. That one is mirrored, or curved surfaces would
      // darken.
      glm::vec3 direction = Frame(site.normal).to_world(sample_cosine(Sampler(estimate.key + 2, i).next2()));
      direction -= site.face_normal * (2 * std::min(glm::dot(direction, site.face_normal), 0.0F));
      clear += mean_component(scene_.transmittance(site.origin, {direction, job_.spec.occlusion_distance}));
    }
    texel.occlusion = std::min(clear / static_cast<float>(count), 1.0F);
    texel.occlusion_variance = square((clear - 2 * first_half) / static_cast<float>(count));
  }

  const SiteJob& job_;
  const TracedScene& scene_;
  const SiteGroup& group_;
  std::vector<Estimate> estimates_;
  Bounds box_;
  float width_;                        // Of the usual site.
  std::uint32_t patch_ = Patch::none;  // Of some site.
  float first_typical_ = 0;
  Guide guide_;
  double direct_level_ = 0, bounce_level_ = 0;
  std::uint64_t paths_ = 0;
  bool is_at_cap_ = false;
};

}  // namespace

std::uint64_t light_sites(const SiteJob& job, std::span<const SiteSet> sets, const SiteGroup& group,
                          std::span<SurfaceTexel> texels) {
  return GroupEstimate(job, sets, group).light(texels);
}

}  // namespace probekiln
