// docs/files.md specifies them.
#include "formats/files/surface_files.h"

#include <fmt/core.h>

#include "formats/files/png.h"
#include "formats/files/writer.h"

namespace probekiln {
namespace {

// value(index) gives a texel, already scaled.
template <typename Value>
StoredCube store_levels(int side, int scale_log2, Value value) {
  StoredCube stored{scale_log2, settings_text(scale_log2, {}), {{side, side}, {side / 2, side / 2}}};
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      const std::size_t at = static_cast<std::size_t>(y) * side + x;
      stored.levels[0].texels.push_back(to_halves(value(at), value(at).a));
      if (x % 2 == 0 || y % 2 == 0) continue;
      const glm::vec4 mean = (value(at) + value(at - 1) + value(at - side) + value(at - side - 1)) / 4.0F;
      stored.levels[1].texels.push_back(to_halves(mean, mean.a));
    }
  }
  return stored;
}

Writer unwrap_entry(const Unwrap& unwrap) {
  Writer entry;
  for (const auto& [primitive, sources, uvs, triangles] : unwrap) {
    entry.u32(primitive).u32(sources.size());
    for (std::size_t i = 0; i < sources.size(); ++i) entry.u32(sources[i]).plain(uvs[i]);
    entry.u32(triangles.size());
    for (const glm::uvec3& triangle : triangles) entry.plain(triangle);
  }
  return entry;
}

}  // namespace

std::vector<std::string> page_file_names(std::uint32_t page, const SurfaceSpec& any,
                                         const std::set<CubeFormat>& formats) {
  std::vector<std::string> names = {fmt::format("lightmap.{}.ktx2", page)};
  if (any.has_irradiance) names.push_back(fmt::format("slopes.{}.ktx2", page));
  if (any.has_irradiance && formats.contains(CubeFormat::exr))
    names.push_back(fmt::format("lightmap.{}.exr", page));
  if (any.occlusion_distance > 0) names.push_back(fmt::format("occlusion.{}.png", page));
  return names;
}

std::vector<std::string> group_file_names(std::size_t group, std::size_t page_count) {
  std::vector<std::string> names = {fmt::format("surfaces.group{}.bin", group)};
  for (std::size_t page = 0; page < page_count; ++page)
    names.push_back(fmt::format("lightmap.{}.group{}.ktx2", page, group));
  return names;
}

StoredCube store_page(const PageImage& page, float added) {
  float brightest = 0;
  double sum = 0, count = 0;
  for (const glm::vec4& texel : page.texels) {
    const float most = std::max({texel.r, texel.g, texel.b});
    brightest = std::max(brightest, most);
    sum += most;
    count += most > 0 ? 1 : 0;
  }
  const int scale_log2 = choose_scale_log2(brightest + added, sum / std::max(count, 1.0));
  const glm::vec4 factor(glm::vec3(std::ldexp(1.0F, -scale_log2)), 1);
  return store_levels(page.side, scale_log2, [&](std::size_t at) { return page.texels[at] * factor; });
}

StoredCube store_slopes(const PageImage& page) {
  return store_levels(page.side, 0, [&](std::size_t at) {
    const glm::vec3 slope = page.slopes[at];
    return glm::vec4(0.5F + 0.5F * slope / std::max(glm::length(slope), layout::steepest_slope), 1);
  });
}

Bytes encode_occlusion_png(const HalfImage& page) {
  std::vector<glm::u8vec3> pixels;
  pixels.reserve(page.texels.size());
  for (const auto& texel : page.texels) pixels.emplace_back(std::round(texels::from_half(texel[3]) * 255));
  return encode_png(pixels, page.width, PngUse::data);
}

glm::vec4 page_transform(const Lighting& lighting, const BakedSurface& surface) {
  if (!surface.spec.is_mapped()) return glm::vec4(0);
  return glm::vec4(surface.spec.scale, surface.spec.offset + glm::vec2(surface.place.corner)) /
         static_cast<float>(lighting.pages[0].side);
}

Bytes encode_surfaces(const Lighting& lighting, const SurfaceLight* group) {
  SectionWriter sections;
  each_lit_node(
      group ? group->surfaces : lighting.surfaces, [&](const BakedSurface& first, const BakedSurface& last) {
        const SurfaceLabel& label = first.label;
        const bool is_unwrapped = !group && first.place.unwrap != SurfacePlace::own_uvs;
        const std::uint32_t flags = (label.use_probes ? 1 : 0) | (first.spec.has_irradiance ? 2 : 0) |
                                    (first.spec.occlusion_distance > 0 ? 4 : 0) | (is_unwrapped ? 8 : 0);
        Writer entry = Writer().label(label.name);
        entry.u32(label.node)
            .u32(label.copy)
            .u32(flags)
            .u32(first.place.page)
            .u32(is_unwrapped ? first.place.unwrap : label.uv_set)
            .plain(page_transform(lighting, first));
        for (const std::vector<glm::vec4>& primitive : last.vertices) {
          entry.u32(primitive.size());
          for (const glm::vec4& value : primitive) entry.plain(glm::min(value, layout::max_magnitude));
        }
        sections.add(layout::surface_tag, entry);
      });
  for (std::size_t i = 0; !group && i < lighting.unwraps.size(); ++i)
    sections.add(layout::unwrap_tag, unwrap_entry(lighting.unwraps[i]));
  return sections.finish(layout::surfaces_magic);
}

}  // namespace probekiln
