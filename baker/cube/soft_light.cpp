// Samples, denoises, and samples again where the denoised light is least sure for what more would cost.
#include "baker/cube/soft_light.h"

#include <numeric>
#include <utility>

#include "baker/cpu/parallel.h"
#include "baker/cube/site_sampler.h"

namespace probekiln {
namespace {

constexpr struct {
  // In sites along a face. Soft light has no more detail than the most shows.
  int fewest_sites = 32, most_sites = 256;
  // In cells along a face: the tier whose clusters are given samples together, and the one that shares
  // guides.
  int lots = 16, neighbourhoods = 8;
  // A whole lot's fewest bounce rays, times the inverse of the target. With fewer, one ray would leave a
  // blotch.
  float fewest_rays = 4;
  // Each round doubles a lot's samples, and removes about this fraction of its variance.
  float round_gain = 0.6F;
  // Later samples are better guided and stratified, and each counts this many times one of the round before.
  float worth_growth = 1.25F;
  // Doubt is of light that is not yet interpolated, so it may be this many times the target.
  float doubt_ratio = 1.1F;
  // The caps on samples for each texel, of the whole cube and of one lot, times the inverse square of the
  // target.
  float cube_cap = 0.04F, lot_cap = 0.4F;
  // A surface that a tier matches less well than this looks in the next.
  float least_match = 0.02F;
} soft_sampling;

// A cluster that is given samples as a whole.
struct Lot {
  std::vector<std::uint32_t> leaves;  // In an order that keeps neighbours together.
  std::array<std::uint32_t, soft_channel_count> rounds{}, sites{};
  std::array<float, soft_channel_count> doubts{};  // Summed over its texels, each relative to its light.
  std::array<bool, soft_channel_count> is_chosen{true, true, true};

  // For four sites, in its next round.
  [[nodiscard]] std::uint32_t pairs(int channel) const { return 1U << (std::max(rounds[channel], 1U) - 1); }
  [[nodiscard]] double cost(int channel) const {
    return (sites[channel] + static_cast<double>(leaves.size())) / 2.5 * pairs(channel);
  }
};

class SoftSolver {
 public:
  SoftSolver(const PathTracer& tracer, const Sight& sight, ViewSites& sites, NoiseTarget target,
             std::uint64_t key)
      : sites_(sites),
        tiers_(sites.tiers),
        sampler_(tracer, sites, tracer.scene().light_kinds() & ~sight.sharp_kinds(),
                 sight.eye().visible_layers.value_or(mask::everything)),
        target_(target.fraction),
        least_mean_(target.least_mean),
        key_(key),
        lot_tier_(tier_of(std::min(soft_sampling.lots, tiers_[0].size / 4))),
        lots_(tiers_[lot_tier_].clusters.size()),
        neighbourhoods_(tiers_[lot_tier_ + 1].clusters.size()),
        weights_(tiers_[1].clusters.size()) {
    for (int c = 0; c < soft_channel_count; ++c) {
      sums_[c].resize(weights_.size());
      light[c].resize(tiers_.size());
      for (std::size_t k = 1; k < tiers_.size(); ++k) light[c][k].resize(tiers_[k].clusters.size());
    }
    parallel_each(lots_.size(), [this](std::size_t i) { add_leaves(lot_tier_, i, lots_[i]); });
  }

  std::array<TreeLight, soft_channel_count> light;
  std::uint64_t paths = 0;

  void solve(const Progress& progress) {
    const auto texels = static_cast<double>(sites_.sharp_light.size());
    const double budget = texels * (soft_sampling.cube_cap / square(target_) + 4);
    for (std::uint32_t round = 0;; ++round) {
      std::array<bool, soft_channel_count> has_changed{};
      for (const Lot& lot : lots_) {
        for (int c = 0; c < soft_channel_count; ++c) {
          if (!lot.is_chosen[c] || lot.sites[c] == 0) continue;
          has_changed[c] = true;
          paths += static_cast<std::uint64_t>(lot.cost(c));
        }
      }
      if (std::ranges::count(has_changed, true) == 0) return;
      parallel_each(neighbourhoods_.size(), [&](std::size_t i) {
        progress.check();
        sample(i, hash(hash(key_, round), i));
      });
      for (int c = 0; c < soft_channel_count; ++c) {
        if (has_changed[c]) denoise(tiers_, lot_tier_, light[c]);
      }
      weigh_doubts();
      choose(texels * square(soft_sampling.doubt_ratio * target_), budget - static_cast<double>(paths));
    }
  }

 private:
  [[nodiscard]] std::size_t tier_of(int size) const {
    return std::ranges::find(tiers_, size, &CubeTier::size) - tiers_.begin();
  }

  // One round is too little to judge bounce light by.
  [[nodiscard]] std::uint32_t fewest_rounds() const {
    const float leaves =
        square(static_cast<float>(tiers_[1].size) / static_cast<float>(tiers_[lot_tier_].size));
    return static_cast<std::uint32_t>(
        std::max(std::ceil(std::log2(soft_sampling.fewest_rays / target_ / leaves)), 2.0F));
  }

  void add_leaves(std::size_t tier, std::size_t cluster, Lot& lot) {
    if (tier > 1) {
      for (const std::uint32_t child : tiers_[tier].children_of(cluster)) add_leaves(tier - 1, child, lot);
      return;
    }
    const auto leaf = static_cast<std::uint32_t>(cluster);
    lot.leaves.push_back(leaf);
    for (int c = 0; c < soft_channel_count; ++c) {
      const std::uint32_t count = sampler_.count_sites(leaf, static_cast<SoftChannel>(c));
      light[c][1][leaf].weight = static_cast<float>(count);
      lot.sites[c] += count;
    }
    for (const std::uint32_t site : tiers_[1].children_of(leaf)) {
      weights_[leaf][direct_channel] = weights_[leaf][bounce_channel] += sites_[site].diffuse_weight;
      weights_[leaf][gloss_channel] += sites_[site].gloss_weight;
    }
  }

  void sample(std::size_t index, std::uint64_t key) {
    const CubeTier& tier = tiers_[lot_tier_ + 1];
    Neighbourhood& neighbourhood = neighbourhoods_[index];
    const glm::vec3 sides = glm::abs(tier.clusters[index].normal);
    neighbourhood.axis = major_axis(1.0F - sides);
    neighbourhood.width = 2 * tier.clusters[index].width;
    std::vector<LeafOrder> orders;
    for (int c = 0; c < soft_channel_count; ++c) {
      orders.clear();
      for (const std::uint32_t member : tier.children_of(index)) {
        Lot& lot = lots_[member];
        if (!lot.is_chosen[c]) continue;
        const float worth = std::pow(soft_sampling.worth_growth, static_cast<float>(lot.rounds[c]));
        for (const std::uint32_t leaf : lot.leaves) {
          const auto count = static_cast<std::uint32_t>(light[c][1][leaf].weight);
          if (count > 0)
            orders.push_back({leaf, sums_[c][leaf].pairs, (lot.pairs(c) * count + 3) / 4, worth,
                              brightness(light[c][1][leaf].denoised.color)});
        }
        ++lot.rounds[c];
      }
      if (!orders.empty())
        sampler_.sample(static_cast<SoftChannel>(c), orders, hash(key, c), neighbourhood, sums_[c]);
      for (const LeafOrder& order : orders) {
        const LeafSums& sums = sums_[c][order.leaf];
        ClusterLight& leaf = light[c][1][order.leaf];
        leaf.measured = {sums.light.color / sums.worth, sums.light.slope / sums.worth};
        leaf.inverse_samples = sums.squared_worth / square(sums.worth);
      }
    }
  }

  // The mean brightness of the four texels of each cell of leaves.
  [[nodiscard]] std::vector<float> cell_levels() const {
    const CubeTier& tier = tiers_[1];
    std::vector<float> levels(tier.starts.size() - 1);
    parallel_each(std::size_t{cube::face_count} * tier.size, [&](std::size_t row) {
      for (std::size_t x = 0, cell = row * tier.size; std::cmp_less(x, tier.size); ++x, ++cell) {
        const float* upper = &sites_.sharp_light[4 * row * tier.size + 2 * x];
        float sum = upper[0] + upper[1] + upper[tiers_[0].size] + upper[tiers_[0].size + 1];
        for (std::uint32_t leaf = tier.starts[cell]; leaf < tier.starts[cell + 1]; ++leaf) {
          for (int c = 0; c < soft_channel_count; ++c)
            sum += weights_[leaf][c] * brightness(light[c][1][leaf].denoised.color);
        }
        levels[cell] = sum / 4;
      }
    });
    return levels;
  }

  void weigh_doubts() {
    const CubeTier& tier = tiers_[1];
    const std::vector<float> levels = cell_levels();
    if (floor_ == 0) floor_ = noise_floor(levels, least_mean_);
    leaf_levels_.resize(weights_.size());
    for (std::size_t cell = 0; cell < levels.size(); ++cell)
      std::fill(&leaf_levels_[tier.starts[cell]], &leaf_levels_[tier.starts[cell + 1]],
                levels[cell] + floor_ + 1e-30F);
    parallel_each(lots_.size(), [&](std::size_t i) {
      Lot& lot = lots_[i];
      lot.doubts = {};
      for (const std::uint32_t leaf : lot.leaves) {
        for (int c = 0; c < soft_channel_count; ++c)
          lot.doubts[c] +=
              square(weights_[leaf][c] * std::sqrt(light[c][1][leaf].doubt) / leaf_levels_[leaf]) /
              tier.clusters[leaf].texels;
      }
    });
  }

  // Those go first whose doubt is largest for what a round would cost, and only as many as should meet the
  // target.
  void choose(double allowed, double budget) {
    std::vector<std::pair<double, std::size_t>> worths;
    double excess = -allowed;
    for (std::size_t i = 0; i < lots_.size(); ++i) {
      Lot& lot = lots_[i];
      for (int c = 0; c < soft_channel_count; ++c) {
        lot.is_chosen[c] = c == bounce_channel && lot.rounds[c] < fewest_rounds();
        excess += lot.doubts[c] * (lot.is_chosen[c] ? 1 - soft_sampling.round_gain : 1);
        if (!lot.is_chosen[c] && lot.sites[c] > 0 &&
            static_cast<float>(lot.pairs(c)) < soft_sampling.lot_cap / square(target_))
          worths.emplace_back(lot.doubts[c] / lot.cost(c), i * soft_channel_count + c);
      }
    }
    if (excess <= 0) return;
    excess += allowed / 8;
    std::sort(worths.rbegin(), worths.rend());
    // The best few can be far ahead of the rest, and would each take rounds of their own.
    double spent = 0, least = 0;
    for (const auto& [worth, item] : worths) {
      Lot& lot = lots_[item / soft_channel_count];
      const auto c = static_cast<int>(item % soft_channel_count);
      spent += lot.cost(c);
      if (excess <= 0 || worth <= least || spent > budget) break;
      if (least == 0 && spent > static_cast<double>(paths) / 16) least = worth / 4;
      lot.is_chosen[c] = true;
      excess -= soft_sampling.round_gain * lot.doubts[c];
    }
  }

  const ViewSites& sites_;
  const std::vector<CubeTier>& tiers_;
  SiteSampler sampler_;
  float target_, least_mean_;
  std::uint64_t key_;
  std::size_t lot_tier_;
  std::vector<Lot> lots_;
  std::vector<Neighbourhood> neighbourhoods_;
  std::vector<std::array<float, soft_channel_count>> weights_;  // The sum of each leaf's sites'.
  std::array<std::vector<LeafSums>, soft_channel_count> sums_;
  std::vector<float> leaf_levels_;
  float floor_ = 0;
};

}  // namespace

SoftLight::SoftLight(const PathTracer& tracer, const PathVertex& eye, int size, NoiseTarget target,
                     std::uint64_t key, const Progress& progress) {
  // A rough target does not tell the detail of every texel from noise.
  const auto worthwhile =
      static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::min(3 / target.fraction, 1e4F))));
  const int sites_size =
      std::clamp(std::min(size, worthwhile), soft_sampling.fewest_sites, soft_sampling.most_sites);
  const Sight sight(tracer.scene(), eye, sites_size);
  ViewSites sites(sight, sites_size, hash(key, 0), progress);
  progress.advance(0.2);
  SoftSolver solver(tracer, sight, sites, target, hash(key, 1));
  solver.solve(progress);
  progress.advance(0.8);
  paths_ = solver.paths;
  incident_.resize(sites.tiers.size());
  parallel_each(incident_.size(), [&](std::size_t k) {
    const auto& [direct, bounce, gloss] = solver.light;
    for (std::size_t i = 0; i < bounce[k].size(); ++i) {
      Incident& incident =
          incident_[k].emplace_back(Incident{bounce[k][i].denoised, gloss[k][i].denoised.color,
                                             bounce[k][i].weight > 0, gloss[k][i].weight > 0});
      incident.diffuse.add(direct[k][i].denoised, 1);
    }
  });
  tiers_ = std::move(sites.tiers);
}

// A lobe that the sites around have no use for takes the other's light.
Twinned SoftLight::radiance(int face, glm::vec2 at, const Sighting& seen) const {
  const Cluster surface{seen.surface.position, seen.width, seen.bsdf.normal(), seen.roughness};
  Twinned diffuse(0), gloss(0);
  float diffuse_weight = 0, gloss_weight = 0, scale = 1;
  for (std::size_t k = 1;
       k < tiers_.size() && diffuse_weight + gloss_weight < soft_sampling.least_match * scale; ++k) {
    if (k > 1) scale /= 4;
    for (const auto& [cluster, tap_weight] : tiers_[k].interpolate(face, at, surface)) {
      if (tap_weight == 0) break;
      const Incident& incident = incident_[k][cluster];
      const float weight = tap_weight * scale;
      if (incident.has_diffuse) {
        diffuse +=
            incident.diffuse.tipped(surface.normal - tiers_[k].clusters[cluster].normal, 1).color * weight;
        diffuse_weight += weight;
      }
      if (incident.has_gloss) {
        gloss += incident.gloss * weight;
        gloss_weight += weight;
      }
    }
  }
  constexpr float stand_in = 1e-4F;
  return tint(seen.diffuse) * (diffuse + gloss * stand_in) /
             (diffuse_weight + gloss_weight * stand_in + 1e-30F) +
         tint(seen.gloss) * (gloss + diffuse * stand_in) /
             (gloss_weight + diffuse_weight * stand_in + 1e-30F);
}

}  // namespace probekiln
