// Diffusion, which loses no light, for as many steps as each place needs. It stops at differences that noise
// does not explain, so shadows keep their edges. What each stage of it has removed is then put back, as far
// as that is more than noise: a Wiener filter on a Laplacian pyramid. Bounce light still loses the shade in
// corners, so it is multiplied by the openness, over the openness after the same filter, as far as the texels
// around bear that out.
#include "baker/lightmap/smooth.h"

#include <utility>

#include "baker/cpu/parallel.h"
#include "baker/math/filter.h"
#include "baker/math/sampler.h"
#include "baker/math/warps.h"

namespace probekiln {
namespace {

constexpr int most_links = 6;

constexpr struct {
  // Two texels exchange up to this fraction of their light in a step, and half as much where their squared
  // difference is this many times what noise would give.
  float exchange = 0.16F, surprising_step = 6;
  float texels_a_step = 4;  // After n steps a texel is the mean of about this many times n.
  float direct_steps = 8, openness_steps = 12, bounce_steps = 96, change_steps = 48;
  float corner_shade = 0.6F;  // How much darker bounce light is where nothing is open.
  // That shade is fitted over so many steps, against a prior of this inverse variance.
  float fitting_steps = 24, faith_in_shade = 6;
  int stage_growth = 4;
  // Detail is weighed against its noise over this many times its stage's steps, and kept as far as its square
  // is over this many times the noise's.
  int window = 3, widest_window = 32;
  float caution = 2.5F;
  float most_twicing = 0.15F;  // Of the light. More would ring beside a step.
  std::size_t run = 4096;
} smoothing;

using Links = std::array<std::uint32_t, most_links>;

struct Sample {
  glm::vec4 light;  // With a random error of the texel's own size, whose remains are the noise that is left.
  glm::vec4 slope;  // With the shade of corners.

  void add(const Sample& other, float weight) {
    light += other.light * weight;
    slope += other.slope * weight;
  }
};

struct Noisy {
  Sample sample;
  float variance;  // Of its brightness.
  float steps;
};

template <typename Body>
void each_texel(std::size_t count, Body body) {
  parallel_each((count + smoothing.run - 1) / smoothing.run, [&](std::size_t run) {
    for (std::size_t i = run * smoothing.run; i < std::min((run + 1) * smoothing.run, count); ++i) body(i);
  });
}

// A link to itself is none.
std::vector<Links> link_texels(const TexelSet& set, std::span<const SeamPoint> seams,
                               std::span<const glm::uvec2> neighbours) {
  std::vector<Links> links(set.texels.size());
  for (std::uint32_t i = 0; i < links.size(); ++i) links[i].fill(i);
  const auto join = [&](std::uint32_t a, std::uint32_t b) {
    if (!set.is_lit(a) || !set.is_lit(b) || std::ranges::count(links[a], b) > 0) return;
    auto *const one = std::ranges::find(links[a], a), *const other = std::ranges::find(links[b], b);
    if (one != links[a].end() && other != links[b].end()) std::swap(*one, *other);
  };
  for (std::uint32_t i = 0; i < links.size(); ++i) {
    for (int axis = 0; axis < 2; ++axis) {
      if (set.texels[i].links[axis] == SurfaceTexel::Link::joined)
        join(i, set.at(set.places[i] + glm::ivec2(1 - axis, axis)));
    }
  }
  for (const auto& [one, other] : seams) join(set.at(glm::floor(one)), set.at(glm::floor(other)));
  for (const glm::uvec2 pair : neighbours) join(pair.x, pair.y);
  return links;
}

class Diffusion {
 public:
  Diffusion(std::span<const Links> links, std::span<const Noisy> noisy)
      : links_(links), noises_(links.size()) {
    for (const Noisy& one : noisy) count_ = std::max(count_, static_cast<int>(std::ceil(one.steps)));
    weights_.resize(count_ > 0 ? links.size() : 0);
    each_texel(weights_.size(), [&](std::size_t i) {
      noises_[i] = {noisy[i].variance, noisy[i].steps / static_cast<float>(count_)};
      for (int k = 0; k < most_links; ++k) {
        const Noisy &own = noisy[i], &other = noisy[links[i][k]];
        const double gap = mean_component(glm::vec3(own.sample.light - other.sample.light));
        weights_[i][k] =
            smoothing.exchange * std::min(own.steps, other.steps) / static_cast<float>(count_) *
            range_weight(gap * gap, 1.0 * smoothing.surprising_step * (own.variance + other.variance));
      }
    });
  }

  [[nodiscard]] int steps() const { return count_; }

  // Filters values that have had `done` steps.
  [[nodiscard]] std::vector<Sample> filter(std::vector<Sample> fine, int done = 0) const {
    if (done >= count_) return fine;
    const int until = std::min(std::max(smoothing.stage_growth * done, 2), count_);
    std::vector<Sample> coarse = run(fine, until - done);
    // Relative to the light: the detail, and its noise as measured and as expected in a wide chart.
    std::vector<glm::vec3> squares(fine.size());
    each_texel(fine.size(), [&](std::size_t i) {
      const glm::vec4 detail = fine[i].light - coarse[i].light;
      const auto left = [&](int twice_steps) {
        return 1 / (1 + smoothing.texels_a_step * noises_[i].y * static_cast<float>(twice_steps) / 2);
      };
      const float expected =
          std::sqrt(noises_[i].x * std::max(left(2 * done) + left(2 * until) - 2 * left(done + until), 0.0F));
      const glm::vec3 relative =
          glm::vec3(mean_component(detail), detail.w, expected) / (mean_component(coarse[i].light) + 1e-30F);
      squares[i] = glm::min(relative * relative, 1e6F);
    });
    squares = run(std::move(squares), std::min(smoothing.window * until + 6, smoothing.widest_window));
    std::vector<float> gains(fine.size());
    each_texel(fine.size(), [&](std::size_t i) {
      const float gain = std::max(
          1 - smoothing.caution * std::max(squares[i].y, squares[i].z) / (squares[i].x + 1e-12F), 0.0F);
      // A little of the light that was blurred into a dark place is much there.
      const float darkness =
          std::min(std::max(mean_component(fine[i].light) / (mean_component(coarse[i].light) + 1e-30F),
                            std::sqrt(squares[i].y)),
                   1.0F);
      gains[i] = gain / (gain + (1 - gain) * darkness + 1e-9F);
    });
    std::vector<Sample> result = filter(coarse, until);
    each_texel(fine.size(), [&](std::size_t i) {
      Sample kept = coarse[i];
      kept.add(fine[i], gains[i]);
      kept.add(coarse[i], -gains[i]);
      // The coarser stages scale this one, which keeps it positive.
      const float before = mean_component(coarse[i].light),
                  share = before > 1e-30F ? std::min(mean_component(kept.light) / before, 1.0F) : 1;
      kept.add(result[i], share);
      kept.add(coarse[i], -share);
      result[i] = kept;
    });
    return result;
  }

  template <typename Value>
  [[nodiscard]] std::vector<Value> run(std::vector<Value> values, int steps) const {
    std::vector<Value> next(values.size());
    for (int step = 0; step < steps; ++step, values.swap(next)) {
      each_texel(values.size(), [&](std::size_t i) {
        FilterTaps<Value> taps;
        for (int k = 0; k < most_links; ++k) taps.add(values[links_[i][k]], weights_[i][k]);
        next[i] = taps.diffused(values[i]);
      });
    }
    return values;
  }

 private:
  std::span<const Links> links_;
  std::vector<std::array<float, most_links>> weights_;
  std::vector<glm::vec2> noises_;  // The variance of each, and the fraction of a step that it takes.
  int count_ = 0;
};

// describe(index) gives a Noisy.
template <typename Describe>
std::vector<Sample> diffuse(std::span<const Links> links, Describe describe) {
  std::vector<Noisy> noisy(links.size());
  std::vector<Sample> samples(links.size());
  each_texel(links.size(), [&](std::size_t i) { samples[i] = (noisy[i] = describe(i)).sample; });
  const Diffusion diffusion(links, std::exchange(noisy, {}));
  return diffusion.filter(std::move(samples));
}

float steps_for(float noise, float wanted, float most) {
  return std::clamp((square(noise / wanted) - 1) / smoothing.texels_a_step, 0.0F, most);
}

float random_error(std::size_t texel, int kind, float variance) {
  return std::sqrt(variance) * (hash(kind, texel) % 2 ? 1.0F : -1.0F);
}

// A factor on each texel's smooth bounce light. Not every corner is dark, so what the filter took from the
// light is regressed on what it took from the shade, as in He, Sun and Tang, "Guided Image Filtering", 2010.
std::vector<float> corner_factors(const TexelSet& set, std::span<const Links> links,
                                  std::span<const Sample> bounce, std::span<const Sample> shade) {
  const auto lost_shade = [&](std::size_t i) {
    return shade[i].light.x / std::max(bounce[i].slope.w, 0.3F) - 1;
  };
  std::vector<glm::vec3> sums(links.size());
  each_texel(links.size(), [&](std::size_t i) {
    const SurfaceTexel& texel = set.texels[i];
    const float level = mean_component(bounce[i].light) + 1e-30F,
                lost_light = std::min(mean_component(texel.bounce.irradiance) / level, 8.0F) - 1,
                noise = texel.bounce.noise *
                        (1 + std::min(mean_component(texel.direct.irradiance) / level, 1e6F));
    sums[i] = glm::vec3(lost_light, lost_shade(i), 0) * (lost_shade(i) / (square(noise) + 1e-6F));
  });
  const Diffusion even(links, std::vector(links.size(), Noisy{{}, 1, smoothing.fitting_steps}));
  sums = even.run(std::move(sums), static_cast<int>(smoothing.fitting_steps));
  const float prior = smoothing.faith_in_shade / (smoothing.texels_a_step * smoothing.fitting_steps);
  std::vector<float> factors(links.size());
  each_texel(links.size(), [&](std::size_t i) {
    factors[i] = 1 + lost_shade(i) * std::clamp((sums[i].x + prior) / (sums[i].y + prior), 0.0F, 1.25F);
  });
  return factors;
}

}  // namespace

std::vector<TexelLight> smooth_light(const TexelSet& set, std::span<const SeamPoint> seams,
                                     std::span<const glm::uvec2> neighbours, float noise) {
  const std::vector<Links> links = link_texels(set, seams, neighbours);
  const auto noisy = [&](std::size_t i, const SampledLight& light, int kind, float shade, float most_steps) {
    const SurfaceTexel& texel = set.texels[i];
    const float usual = light.noise * mean_component(texel.direct.irradiance + texel.bounce.irradiance);
    return Noisy{{{light.irradiance, random_error(i, kind, light.variance)}, {light.slope, shade}},
                 std::max(light.variance, std::min(square(usual), 1e36F)),
                 steps_for(light.noise, noise, most_steps)};
  };
  const auto shade_of = [&](std::size_t i) {
    return 1 - smoothing.corner_shade * (1 - set.texels[i].openness);
  };
  const std::vector<Sample> direct = diffuse(
      links, [&](std::size_t i) { return noisy(i, set.texels[i].direct, 0, 0, smoothing.direct_steps); });
  const std::vector<Sample> bounce = diffuse(links, [&](std::size_t i) {
    return noisy(i, set.texels[i].bounce, 1, shade_of(i), smoothing.bounce_steps);
  });
  const std::vector<float> corners = corner_factors(
      set, links, bounce, diffuse(links, [&](std::size_t i) {
        const SurfaceTexel& texel = set.texels[i];
        const float steps = steps_for(texel.bounce.noise, noise, smoothing.openness_steps);
        return Noisy{{{glm::vec3(shade_of(i)), random_error(i, 3, texel.openness_variance)}, {}},
                     texel.openness_variance + 1e-4F,
                     steps};
      }));
  const std::vector<Sample> occlusion = diffuse(links, [&](std::size_t i) {
    const SurfaceTexel& texel = set.texels[i];
    return Noisy{{{glm::vec3(texel.occlusion), random_error(i, 2, texel.occlusion_variance)}, {}},
                 texel.occlusion_variance,
                 texel.occlusion_variance > 0 && std::isfinite(noise) ? 4.0F : 0.0F};
  });
  std::vector<TexelLight> lights(links.size());
  each_texel(lights.size(), [&](std::size_t i) {
    Sample sum = direct[i];
    sum.add(bounce[i], corners[i]);
    const float level = mean_component(sum.light);
    lights[i] = {{glm::vec3(sum.light), occlusion[i].light.x},
                 level > 1e-30F ? glm::vec3(sum.slope) / level : glm::vec3(0),
                 std::abs(level > 1e-30F ? std::min(sum.light.w / level, 1.0F) : occlusion[i].light.w)};
  });
  return lights;
}

std::vector<glm::vec3> smooth_change(const TexelSet& set, std::span<const SeamPoint> seams,
                                     std::span<const glm::uvec2> neighbours,
                                     std::span<const TexelChange> changes, float noise) {
  const std::vector<Links> links = link_texels(set, seams, neighbours);
  const auto smooth = [&](NoisyChange TexelChange::*kind, float most_steps) {
    std::vector<Noisy> noisy(links.size());
    std::vector<glm::vec4> values(links.size());
    each_texel(links.size(), [&](std::size_t i) {
      const NoisyChange& change = changes[i].*kind;
      values[i] = {change.irradiance, 0};
      noisy[i] = {{values[i], {}}, change.variance, steps_for(change.noise, noise, most_steps)};
    });
    const Diffusion diffusion(links, std::exchange(noisy, {}));
    // A change is signed, which filter() cannot take. Twicing gives back the curves that diffusion flattens
    // (Tukey, "Exploratory Data Analysis", 1977).
    const std::vector<glm::vec4> once = diffusion.run(values, diffusion.steps());
    std::ranges::transform(values, once, values.begin(), std::minus());
    values = diffusion.run(std::move(values), diffusion.steps());
    std::ranges::transform(values, once, values.begin(), [](glm::vec4 detail, glm::vec4 flat) {
      const float size = glm::length(detail), most = smoothing.most_twicing * glm::length(flat);
      return flat + detail * (size > most ? most / size : 1);
    });
    return values;
  };
  const std::vector<glm::vec4> direct = smooth(&TexelChange::direct, smoothing.direct_steps),
                               bounce = smooth(&TexelChange::bounce, smoothing.change_steps);
  std::vector<glm::vec3> sums(links.size());
  std::ranges::transform(direct, bounce, sums.begin(), std::plus());
  return sums;
}

}  // namespace probekiln
