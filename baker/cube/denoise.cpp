// Wiener shrinkage of an edge-aware Laplacian pyramid (after Fattal, "Edge-Avoiding Wavelets and their
// Applications", 2009). A cluster's detail is how it differs from what the coarser tier interpolates to. Its
// twin says how much of that is noise. A firefly is in one half only, so it counts as noise, and its light
// stays in the coarser tiers.
#include "baker/cube/denoise.h"

#include "baker/cpu/parallel.h"

namespace probekiln {
namespace {

constexpr struct {
  // Detail is believed once it is this many standard errors over the noise.
  float significance = 1.5F;
  // The usual noise around a cluster takes in this many that are as noisy as the whole cube.
  float borrowed_clusters = 8;
  // Light is taken to have this much detail in the sure tier whatever the samples say, and twice as much in
  // each coarser.
  float sure_detail = 0.03F;
  // What is left of the coarser tier's variance after interpolation.
  float interpolated_variance = 0.7F;
  // However noisy a cluster is, interpolation is taken to be this near its light.
  float largest_doubt = 0.3F;
} shrinking;

// Sums over siblings, each relative to its interpolated light.
struct DetailSums {
  float squares = 0, noise = 0;
  float sample_noise = 0;  // As if each had one sample.
  float count = 0;

  void add(const DetailSums& other, float weight) {
    squares += other.squares * weight;
    noise += other.noise * weight;
    sample_noise += other.sample_noise * weight;
    count += other.count * weight;
  }
};

template <typename Body>
void each_cluster(const CubeTier& tier, Body body) {
  constexpr std::size_t run = 256;
  parallel_each((tier.clusters.size() + run - 1) / run, [&](std::size_t first) {
    for (std::size_t i = first * run; i < std::min((first + 1) * run, tier.clusters.size()); ++i) body(i);
  });
}

void average(const CubeTier& tier, std::span<const ClusterLight> fine, std::span<ClusterLight> coarse) {
  each_cluster(tier, [&](std::size_t i) {
    ClusterLight mean;
    for (const std::uint32_t child : tier.children_of(i)) mean.weight += fine[child].weight;
    for (const std::uint32_t child : tier.children_of(i)) {
      const float share = fine[child].weight / (mean.weight + 1e-30F);
      mean.measured.add(fine[child].measured, share);
      mean.inverse_samples += fine[child].inverse_samples * square(share);
    }
    mean.denoised = mean.measured;
    coarse[i] = mean;
  });
}

// Leaves the interpolated light in `denoised`, and its variance in `doubt`.
void interpolate(const CubeTier& fine_tier, const CubeTier& coarse_tier, std::size_t i,
                 std::span<const ClusterLight> coarse, ClusterLight& light) {
  SlopedLight sum;
  float total = 0, doubt = 0;
  for (const auto& [cluster, tap_weight] : fine_tier.taps[i]) {
    if (tap_weight == 0) break;
    const float weight = coarse[cluster].weight > 0 ? tap_weight : 0;
    sum.add(coarse[cluster].denoised.tipped(
                fine_tier.clusters[i].normal - coarse_tier.clusters[cluster].normal, 1),
            weight);
    doubt += coarse[cluster].doubt * weight;
    total += weight;
  }
  light.denoised = {};
  light.denoised.add(sum, 1 / (total + 1e-30F));
  light.doubt = shrinking.interpolated_variance * doubt / (total + 1e-30F);
}

// Interpolation blurs, so that a parent's children no longer have its mean. One step of back-projection mends
// most of that.
void interpolate_tier(const CubeTier& fine_tier, const CubeTier& coarse_tier,
                      std::span<const ClusterLight> coarse, std::span<ClusterLight> fine) {
  std::vector<Twinned> shortfalls(coarse.size());
  each_cluster(coarse_tier, [&](std::size_t parent) {
    shortfalls[parent] = coarse[parent].weight > 0 ? coarse[parent].denoised.color : Twinned(0);
    for (const std::uint32_t child : coarse_tier.children_of(parent)) {
      interpolate(fine_tier, coarse_tier, child, coarse, fine[child]);
      shortfalls[parent] -=
          fine[child].denoised.color * (fine[child].weight / (coarse[parent].weight + 1e-30F));
    }
  });
  each_cluster(fine_tier, [&](std::size_t i) {
    Twinned sum(0);
    float total = 1e-30F;
    for (const auto& [cluster, weight] : fine_tier.taps[i]) {
      if (weight == 0) break;
      sum += shortfalls[cluster] * weight;
      total += weight;
    }
    Twinned& color = fine[i].denoised.color;
    color += Twinned(glm::max(glm::vec3(sum) / total, glm::vec3(color) * -0.5F), sum.w / total);
    // Two halves cannot differ by more than their sum.
    color.w = std::clamp(color.w, -brightness(color), brightness(color));
  });
}

DetailSums detail_of(const ClusterLight& light) {
  if (light.weight == 0) return {};
  const float scale = 1 / (brightness(light.denoised.color) + brightness(light.measured.color) / 8 + 1e-30F);
  const Twinned detail = (light.measured.color - light.denoised.color) * scale;
  const float noise = std::min(square(detail.w), 1e6F);
  return {square(brightness(detail)), noise, noise / light.inverse_samples, 1};
}

void restore_detail(const ClusterTaps& taps, std::span<const DetailSums> sums, float least_detail,
                    float usual_noise, ClusterLight& light) {
  if (light.weight == 0) return;
  DetailSums near;
  float squared_weights = 0;
  const float most = std::ranges::max(taps, {}, &ClusterTap::weight).weight;
  for (const auto& [cluster, weight] : taps) {
    if (weight == 0) break;
    near.add(sums[cluster], weight / most);
    squared_weights += square(weight / most) * sums[cluster].count;
  }
  if (!(near.count > 0)) return;
  const float noise = std::max(near.sample_noise / near.count, usual_noise) * light.inverse_samples;
  const float noise_near = std::max(near.noise / near.count, usual_noise * light.inverse_samples);
  // The difference of two squares that each have the mean N has the standard deviation 2 N.
  const float standard_error = 2 * noise_near * std::sqrt(squared_weights) / near.count;
  const float signal = std::max(
      near.squares / near.count - noise_near - shrinking.significance * standard_error, square(least_detail));
  const float gain = signal / (signal + noise + 1e-30F), counted = least_detail > 0 ? 1 : square(gain);
  const float level = brightness(light.denoised.color) + brightness(light.measured.color) / 8;
  light.doubt +=
      counted * (square(level) / (1 / (noise + 1e-30F) + 1 / square(shrinking.largest_doubt)) - light.doubt);
  light.denoised.add(light.denoised, -gain);
  light.denoised.add(light.measured, gain);
}

}  // namespace

void denoise(std::span<const CubeTier> tiers, std::size_t sure_tier, TreeLight& light) {
  for (std::size_t k = 2; k < tiers.size(); ++k) average(tiers[k], light[k - 1], light[k]);
  for (std::size_t k = tiers.size() - 2; k > 0; --k) {
    interpolate_tier(tiers[k], tiers[k + 1], light[k + 1], light[k]);
    std::vector<DetailSums> sums(tiers[k + 1].clusters.size());
    each_cluster(tiers[k + 1], [&](std::size_t parent) {
      std::array<float, 2> largest{};
      for (const std::uint32_t child : tiers[k + 1].children_of(parent)) {
        const DetailSums detail = detail_of(light[k][child]);
        sums[parent].add(detail, 1);
        const float signal = detail.squares - detail.noise;
        largest = {std::max(largest[0], signal), std::max(largest[1], std::min(largest[0], signal))};
      }
      // Both halves of one cluster can catch a firefly. Real detail shows in its siblings too.
      if (k < sure_tier && sums[parent].count > 2) sums[parent].squares -= largest[0] - largest[1];
    });
    // A few clusters can seem quiet by chance, so their noise is taken to be no less than is usual further
    // around.
    const std::size_t wide_tier = std::min(k + 3, tiers.size() - 1);
    const auto ancestor = [&](std::size_t cluster) {
      for (std::size_t tier = k + 1; tier < wide_tier; ++tier) cluster = tiers[tier].parents[cluster];
      return cluster;
    };
    std::vector<DetailSums> wide(tiers[wide_tier].clusters.size());
    DetailSums all;
    for (std::size_t parent = 0; parent < sums.size(); ++parent) wide[ancestor(parent)].add(sums[parent], 1);
    for (const DetailSums& some : wide) all.add(some, 1);
    each_cluster(tiers[k], [&](std::size_t i) {
      DetailSums around = wide[ancestor(tiers[k].parents[i])];
      around.add(all, shrinking.borrowed_clusters / (all.count + 1e-30F));
      restore_detail(tiers[k].taps[i], sums,
                     k < sure_tier ? 0 : std::ldexp(shrinking.sure_detail, static_cast<int>(k - sure_tier)),
                     around.sample_noise / (around.count + 1e-30F), light[k][i]);
    });
  }
}

}  // namespace probekiln
