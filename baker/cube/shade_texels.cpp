// Adaptive supersampling. A texel doubles its samples while that removes enough noise for what they cost.
#include "baker/cube/shade_texels.h"

#include <utility>

#include "baker/cpu/parallel.h"

namespace probekiln {
namespace {

constexpr struct {
  std::uint32_t first_samples = 2;
  float most_samples = 0.15F;  // Times the inverse square of the target.
  // At an edge, the variance of n stratified samples is about this, times that of one, over n to the
  // power 1.5.
  float edge_variance = 0.8F;
  // The first samples may have missed the corner of what a neighbour shows, and so this much of its square.
  float missed = 0.02F;
  // The variance that a sample must remove, in squares of the target. It is lowered while the cube falls
  // short.
  float first_price = 0.5F, price_step = 3;
  int most_prices = 5;
  // Samples go where they have seen noise, so what is left seems quieter than it is. These ratios are
  // measured between seeds on real levels.
  float sampling_ratio = 1.15F, soft_ratio = 1.25F;
  float blur = 0.7F;  // In texels, over the root of the samples.
} shading;

struct TexelSums {
  Twinned sum{0};
  float first_half = 0, squares = 0;  // Of brightness.
  float contrast = 0;                 // The square of the largest difference from a neighbour.
  std::uint32_t count = 0;

  [[nodiscard]] float mean() const { return brightness(sum) / static_cast<float>(count); }

  [[nodiscard]] float expected_variance() const {
    const auto n = static_cast<float>(count);
    const float spread = std::max(squares / n - square(mean()), 0.0F) * n / (n - 1);
    return shading.edge_variance * (spread + shading.missed * contrast * 4 / n) / (n * std::sqrt(n));
  }

  [[nodiscard]] float sampling_variance() const {
    return square(shading.sampling_ratio * (brightness(sum) - 2 * first_half) / static_cast<float>(count));
  }
};

class TexelShader {
 public:
  TexelShader(const Sight& sight, const SoftLight& soft, std::uint64_t key, const CubeImage& small_lights)
      : sight_(sight),
        soft_(soft),
        key_(key),
        small_lights_(small_lights),
        size_(small_lights.size),
        texels_(small_lights.texels.size()) {}

  void start(float least_mean, const Progress& progress) {
    parallel_each(Tile::count(size_), [&](std::size_t index) {
      progress.check();
      sample(Tile(index, size_), [](std::size_t) { return shading.first_samples; });
    });
    std::vector<float> levels(texels_.size());
    parallel_each(Tile::count(size_), [&](std::size_t index) {
      const Tile tile(index, size_);
      for (int i = 0; i < tile.texel_count(); ++i) {
        levels[tile.texel(i)] = level(tile.texel(i));
        texels_[tile.texel(i)].contrast = contrast(tile.texel(i));
      }
    });
    floor_ = noise_floor(std::move(levels), least_mean) + 1e-30F;
  }

  void refine(std::size_t index, float price, std::uint32_t most) {
    const auto wanted = [&](std::size_t texel) {
      const TexelSums& sums = texels_[texel];
      const bool pays =
          sums.expected_variance() > price * static_cast<float>(sums.count) * square(level(texel) + floor_);
      return pays && sums.count < most ? 2 * sums.count : 0;
    };
    while (sample(Tile(index, size_), wanted)) continue;
  }

  // The second is that of sampling alone.
  [[nodiscard]] std::pair<Accuracy, float> accuracy(std::size_t index) const {
    const Tile tile(index, size_);
    Accuracy accuracy;
    float sampling = 0, soft = 0;
    for (int i = 0; i < tile.texel_count(); ++i) {
      const TexelSums& sums = texels_[tile.texel(i)];
      const float scale = 1 / (level(tile.texel(i)) + floor_);
      sampling +=
          square(std::sqrt(sums.sampling_variance()) * scale) / static_cast<float>(tile.texel_count());
      soft += square(shading.soft_ratio * sums.sum.w / static_cast<float>(sums.count) * scale) /
              static_cast<float>(tile.texel_count());
      accuracy.paths += sums.count;
    }
    accuracy.error = accuracy.worst = std::sqrt(sampling + soft);
    return {accuracy, sampling};
  }

  [[nodiscard]] glm::vec3 radiance(std::size_t texel) const {
    return glm::vec3(texels_[texel].sum) / static_cast<float>(texels_[texel].count) +
           small_lights_.texels[texel];
  }

 private:
  struct Sample {
    std::size_t texel;
    glm::vec2 at;
    Sampler sampler;
    bool is_in_first_half;
  };

  [[nodiscard]] float level(std::size_t texel) const { return mean_component(radiance(texel)); }

  [[nodiscard]] float contrast(std::size_t texel) const {
    const auto x = static_cast<int>(texel % size_), y = static_cast<int>(texel / size_ % size_);
    float most = 0;
    for (const glm::ivec2 step : {glm::ivec2(1, 0), {-1, 0}, {0, 1}, {0, -1}}) {
      if (std::min(x + step.x, y + step.y) < 0 || std::max(x + step.x, y + step.y) >= size_) continue;
      most = std::max(most, square(texels_[texel + step.x + std::ptrdiff_t{step.y} * size_].mean() -
                                   texels_[texel].mean()));
    }
    return most;
  }

  // Brings each texel up to wanted(texel) samples, which is none or at least twice what it has. Returns
  // whether any took more.
  template <typename Wanted>
  bool sample(const Tile& tile, Wanted wanted) {
    Packet<Sample> samples;
    std::size_t count = 0;
    bool took_more = false;
    for (int i = 0; i < tile.texel_count(); ++i) {
      const std::size_t texel = tile.texel(i);
      const std::uint32_t until = wanted(texel);
      if (until == 0) continue;
      took_more = true;
      TexelSums& sums = texels_[texel];
      sums.first_half = brightness(sums.sum);
      for (std::uint32_t k = std::exchange(sums.count, until); k < until; ++k) {
        Sampler sampler(hash(key_, texel), k);
        const glm::vec2 at = glm::vec2(tile.left + i % tile.side, tile.top + i / tile.side) + sampler.next2();
        samples[count++] = {texel, at, sampler, k < until / 2};
        if (count == packet_size) shade(tile.face, {samples.data(), std::exchange(count, 0)});
      }
    }
    if (count > 0) shade(tile.face, {samples.data(), count});
    return took_more;
  }

  void shade(int face, std::span<Sample> samples) {
    VectorPacket<3> rays;
    for (std::size_t i = 0; i < packet_size; ++i)
      rays.set(i, cube_direction(face, samples[std::min(i, samples.size() - 1)].at, size_));
    const HitPacket hits = sight_.look(rays);
    struct {
      int face;
      glm::vec2 at;
      Twinned radiance;
    } seen{face};
    const Sight::Visit add = [this, &seen](const Sighting& sighting) {
      seen.radiance += soft_.radiance(seen.face, seen.at, sighting);
    };
    for (std::size_t i = 0; i < samples.size(); ++i) {
      TexelSums& sums = texels_[samples[i].texel];
      seen.at = samples[i].at / static_cast<float>(size_);
      seen.radiance = Twinned(0);
      const glm::vec3 sharp = sight_.follow(rays[i], hits[i], samples[i].sampler,
                                            shading.blur / std::sqrt(static_cast<float>(sums.count)), add);
      const Twinned radiance = seen.radiance + Twinned(sharp, 0);
      sums.sum += radiance;
      sums.squares += square(brightness(radiance));
      if (samples[i].is_in_first_half) sums.first_half += brightness(radiance);
    }
  }

  const Sight& sight_;
  const SoftLight& soft_;
  std::uint64_t key_;
  const CubeImage& small_lights_;
  int size_;
  std::vector<TexelSums> texels_;
  float floor_ = 0;
};

}  // namespace

Accuracy shade_texels(const Sight& sight, const SoftLight& soft, NoiseTarget target, std::uint64_t key,
                      CubeImage& image, const Progress& progress) {
  TexelShader shader(sight, soft, key, image);
  shader.start(target.least_mean, progress);
  progress.advance(0.5);
  const auto most =
      static_cast<std::uint32_t>(std::clamp(shading.most_samples / square(target.fraction), 16.0F, 65536.0F));
  std::vector<Accuracy> accuracies(Tile::count(image.size));
  std::vector<float> variances(accuracies.size());
  float price = shading.first_price * square(target.fraction);
  for (int i = 0; i < shading.most_prices; ++i, price /= shading.price_step) {
    parallel_each(accuracies.size(), [&](std::size_t tile) {
      progress.check();
      shader.refine(tile, price, most);
      std::tie(accuracies[tile], variances[tile]) = shader.accuracy(tile);
    });
    if (std::accumulate(variances.begin(), variances.end(), 0.0) <=
        square(target.fraction) * static_cast<double>(variances.size()))
      break;
  }
  for (std::size_t texel = 0; texel < image.texels.size(); ++texel)
    image.texels[texel] = shader.radiance(texel);
  progress.advance(0.5);
  return combine(accuracies);
}

}  // namespace probekiln
