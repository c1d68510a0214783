// Samples a cube tile by tile until each tile's noise meets the target.
#include "baker/cube/trace_texels.h"

#include "baker/cpu/parallel.h"
#include "baker/transport/ray_queue.h"

namespace probekiln {
namespace {

// Every texel is sampled as two independent halves, whose difference measures its noise. One texel's
// difference says little, so the texels of a tile are judged, and given more samples, together.
class Sampling {
 public:
  Sampling(const PathTracer& tracer, const PathVertex& previous, std::uint64_t key,
           const CubeImage& small_lights)
      : tracer_(tracer),
        previous_(previous),
        key_(key),
        small_lights_(small_lights),
        sums_(small_lights.texels.size(), {glm::vec3(0), glm::vec3(0)}),
        counts_(Tile::count(small_lights.size)) {}

  // Brings each half of each texel of the tile up to `count` samples.
  void sample(std::size_t index, std::uint32_t count, const Progress& progress) {
    const Tile tile(index, small_lights_.size);
    auto queue = queue_rays<glm::vec3*>(
        tracer_, 0, [](glm::vec3* sum, const PathStart&, Twinned radiance) { *sum += glm::vec3(radiance); });
    for (int i = 0; i < tile.texel_count(); ++i) {
      progress.check();
      const std::size_t texel = tile.texel(i);
      for (std::uint32_t half = 0; half < 2; ++half) {
        for (std::uint32_t k = counts_[index]; k < count; ++k) {
          Sampler sampler(hash(key_, 2 * texel + half), k);
          const Ray ray{previous_.from.position, tile.direction(i, sampler.next2()), infinity,
                        previous_.visible_layers.value_or(mask::everything)};
          queue.push({ray, {}, previous_, sampler}, 0, &sums_[texel][half]);
        }
      }
    }
    queue.flush();
    counts_[index] = count;
  }

  [[nodiscard]] std::uint32_t count(std::size_t tile) const { return counts_[tile]; }

  [[nodiscard]] glm::vec3 radiance(std::size_t tile, std::size_t texel) const {
    return (sums_[texel][0] + sums_[texel][1]) / static_cast<float>(2 * counts_[tile]) +
           small_lights_.texels[texel];
  }

  // The RMS over a tile of each texel's noise, relative to its radiance plus `floor`.
  [[nodiscard]] float noise(std::size_t index, float floor) const {
    const Tile tile(index, small_lights_.size);
    float squares = 0;
    for (int i = 0; i < tile.texel_count(); ++i) {
      const std::size_t texel = tile.texel(i);
      const float deviation = mean_component(glm::abs(sums_[texel][0] - sums_[texel][1])) /
                              static_cast<float>(2 * counts_[index]);
      if (deviation > 0) squares += square(deviation / (mean_component(radiance(index, texel)) + floor));
    }
    return std::sqrt(squares / static_cast<float>(tile.texel_count()));
  }

  [[nodiscard]] CubeImage image() const {
    CubeImage image(small_lights_.size);
    for (std::size_t index = 0; index < counts_.size(); ++index) {
      const Tile tile(index, image.size);
      for (int i = 0; i < tile.texel_count(); ++i)
        image.texels[tile.texel(i)] = radiance(index, tile.texel(i));
    }
    return image;
  }

 private:
  const PathTracer& tracer_;
  PathVertex previous_;
  std::uint64_t key_;
  const CubeImage& small_lights_;
  std::vector<std::array<glm::vec3, 2>> sums_;
  std::vector<std::uint32_t> counts_;
};

}  // namespace

Accuracy trace_texels(const PathTracer& tracer, const PathVertex& eye, float target, std::uint64_t key,
                      CubeImage& image, const Progress& progress) {
  const int size = image.size;
  const auto fewest = std::bit_ceil(std::max(static_cast<std::uint32_t>(1 / target), half_packet));
  const auto most =
      static_cast<std::uint32_t>(std::min(20 / square(target), 1e6F)) / half_packet * half_packet;
  const std::size_t tiles = Tile::count(size);
  Sampling sampling(tracer, eye, key, image);
  parallel_each(tiles, [&](std::size_t tile) { sampling.sample(tile, half_packet, progress); });
  std::vector<float> levels(image.texels.size());
  std::ranges::transform(sampling.image().texels, levels.begin(), mean_component);
  const float floor = noise_floor(std::move(levels));

  std::vector<Accuracy> accuracies(tiles);
  parallel_each(tiles, [&](std::size_t tile) {
    sampling.sample(tile, fewest, progress);
    while (sampling.noise(tile, floor) > target && sampling.count(tile) < most) {
      const std::uint32_t more = std::max(std::bit_floor(sampling.count(tile)) / 2, half_packet);
      sampling.sample(tile, std::min(sampling.count(tile) + more, most), progress);
    }
    const float noise = sampling.noise(tile, floor);
    const std::uint64_t texels = Tile(tile, size).texel_count();
    accuracies[tile] = {noise, noise, noise > target ? texels : 0, texels * 2 * sampling.count(tile)};
    progress.advance(1 / static_cast<double>(tiles));
  });
  image = sampling.image();
  return combine(accuracies);
}

}  // namespace probekiln
