// Reads a patch's material at a few points, and tabulates how GGX carries light from bin to bin.
#include "baker/solver/appearance.h"

namespace probekiln {
namespace {

constexpr struct {
  float fewest_sites = 2, sites_a_cell = 8;
  float texture_width = 0.3F;  // In cells.
  std::uint32_t table_samples = 16384;
} appearing;

constexpr int roughness_steps = 8;

// For one roughness. The two parts of each value go with f0 and with f90.
struct BinTransfer {
  bins::Each<bins::Each<glm::vec2>> radiance{};  // In the second bin, for unit irradiance from the first.
  glm::vec2 albedo{0};

  explicit BinTransfer(float roughness) {
    const float alpha = ggx::alpha_of(roughness);
    const glm::vec3 up(0, 0, 1);
    bins::Each<float> counts{};
    for (std::uint32_t i = 0; i < appearing.table_samples; ++i) {
      Sampler sampler(1, i);
      const glm::vec3 from = sample_cosine(sampler.next2()), to = ggx::sample(from, alpha, sampler.next2());
      const int source = bins::of(from, up, 0);
      ++counts[source];
      if (to.z <= 0) continue;
      const float blend = ggx::fresnel_blend(glm::length(from + to) / 2);
      radiance[source][bins::of(to, up, 0)] +=
          glm::vec2(1 - blend, blend) *
          (ggx::visibility(from.z, to.z, alpha) * to.z / ggx::sample_density(1, from.z, alpha));
    }
    for (int source = 0; source < bins::count; ++source) {
      for (int bin = 0; bin < bins::count; ++bin) {
        albedo += radiance[source][bin] * (bins::fraction(source) / counts[source]);
        radiance[source][bin] /= counts[source] * pi * bins::fraction(bin);
      }
    }
  }
};

const BinTransfer& transfer_for(float roughness) {
  static const std::vector<BinTransfer> tables = [] {
    std::vector<BinTransfer> all;
    for (int step = 0; step <= roughness_steps; ++step)
      all.emplace_back(static_cast<float>(step) / roughness_steps);
    return all;
  }();
  return tables[std::lround(std::clamp(roughness, 0.0F, 1.0F) * roughness_steps)];
}

std::array<float, bins::rings> ring_entries(const MeanLobes& lobes) {
  std::array<float, bins::rings> entries{};
  float mean = 0;
  for (int ring = 0; ring < bins::rings; ++ring) {
    const float cosine =
        (bins::edge_cosines[ring] + bins::edge_cosines[ring + 1]) / 2 + (ring + 1 == bins::rings ? 0.04F : 0);
    entries[ring] = std::max(DiffuseEntry{lobes.dielectric, lobes.roughness}.fraction(cosine), 1e-3F);
    mean += entries[ring] * bins::ring_fraction(ring);
  }
  for (float& entry : entries) entry /= mean;
  return entries;
}

}  // namespace

Appearance measure_appearance(const PatchMap& map, std::uint32_t patch, std::uint64_t key) {
  const Geometry& geometry = map.scene().geometry;
  const PatchShape& shape = map.shape(patch);
  const auto count =
      static_cast<std::uint32_t>(appearing.fewest_sites + appearing.sites_a_cell * shape.coverage);
  const float share = 1 / static_cast<float>(count);
  Appearance mean{.lobes = {.roughness = 0}, .flatness = 0};
  MeanLobes& lobes = mean.lobes;
  float gloss = 1e-30F;
  SurfaceHit site = map.first_site(patch);
  MeanLobes here;
  glm::vec3 normal(0);
  for (std::uint32_t i = 0; i < count; ++i) {
    if (map.move_site(patch, Sampler(hash(key, patch), i).next2(), site) || i == 0) {
      here =
          mean_lobes(read_material(geometry.mesh_point(site.hit, appearing.texture_width * shape.size.side)));
      normal = geometry.shading_normal(site.hit, site.surface, -site.surface.normal);
    }
    const float weight = mean_component(here.gloss_albedo), flatness = glm::dot(normal, site.surface.normal);
    lobes.diffuse_albedo += here.diffuse_albedo * share;
    lobes.gloss_albedo += here.gloss_albedo * share;
    lobes.f0 += here.f0 * share;
    lobes.f90 += here.f90 * share;
    lobes.dielectric += here.dielectric * share;
    lobes.roughness += here.roughness * weight;
    gloss += weight;
    mean.flatness += flatness * share;
    mean.tip += (normal - site.surface.normal * flatness) * share;
    mean.normal += normal * share;
  }
  // Twice the shortfall of a mean cosine is the mean square of the angle, which adds to alpha's square.
  const auto widened = [alpha = ggx::alpha_of(lobes.roughness / gloss)](float cosine) {
    return std::min(std::sqrt(square(alpha) + 2 * std::max(1 - cosine, 0.0F)), 1.0F);
  };
  const float length = glm::length(mean.normal);
  mean.alpha = widened(length);
  mean.normal /= length + 1e-30F;
  lobes.roughness = std::sqrt(widened(mean.flatness));
  mean.entries = ring_entries(lobes);
  return mean;
}

bins::Each<PackedLight> reflect_bins(const Appearance& appearance, const bins::Each<Twinned>& incident) {
  const MeanLobes& lobes = appearance.lobes;
  const BinTransfer& transfer = transfer_for(lobes.roughness);
  // The table's roughness is only near the patch's, so the albedo is made exact.
  const glm::vec3 scale =
      lobes.gloss_albedo / (lobes.f0 * transfer.albedo.x + lobes.f90 * transfer.albedo.y + 1e-30F);
  const glm::vec4 f0 = tint(lobes.f0 * scale), f90 = tint(lobes.f90 * scale);
  bins::Each<Twinned> sums{};
  for (int source = 0; source < bins::count; ++source) {
    const Twinned head_on = incident[source] * f0, grazing = incident[source] * f90;
    for (int bin = 0; bin < bins::count; ++bin)
      sums[bin] += head_on * transfer.radiance[source][bin].x + grazing * transfer.radiance[source][bin].y;
  }
  bins::Each<PackedLight> packed;
  for (int bin = 0; bin < bins::count; ++bin) packed[bin] = PackedLight(sums[bin]);
  return packed;
}

}  // namespace probekiln
