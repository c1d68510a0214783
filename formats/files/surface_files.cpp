// docs/files.md specifies them.
#include "formats/files/surface_files.h"

#include <fmt/core.h>

#include "formats/files/png.h"
#include "formats/files/writer.h"

namespace probekiln {
namespace {

// Cut between characters, and padded with at least one zero.
Writer padded_name(std::string name) {
  std::size_t length = std::min(name.size(), layout::max_name_bytes - 1);
  while (length > 0 && length < name.size() && (name[length] & 0xc0) == 0x80) --length;
  name.resize(length);
  name.resize(length / 4 * 4 + 4);
  return Writer().u32(name.size()).text(name);
}

}  // namespace

std::vector<std::string> page_file_names(std::uint32_t page, const SurfaceSpec& any,
                                         const std::set<CubeFormat>& formats) {
  std::vector<std::string> names = {fmt::format("lightmap.{}.ktx2", page)};
  if (any.has_irradiance && formats.contains(CubeFormat::exr))
    names.push_back(fmt::format("lightmap.{}.exr", page));
  if (any.occlusion_distance > 0) names.push_back(fmt::format("occlusion.{}.png", page));
  return names;
}

Atlas pack_surfaces(const Lighting& lighting) {
  std::vector<glm::ivec2> sizes;
  sizes.reserve(lighting.surfaces.size());
  for (const BakedSurface& surface : lighting.surfaces) sizes.push_back(surface.spec.size);
  return pack_atlas(sizes, lighting.page_size);
}

StoredCube store_page(const Lighting& lighting, const Atlas& atlas, std::uint32_t page) {
  const auto each_texel = [&](auto visit) {
    for (std::size_t s = 0; s < lighting.surfaces.size(); ++s) {
      const BakedSurface& surface = lighting.surfaces[s];
      const auto [own_page, corner] = atlas.places[s];
      for (std::size_t i = 0; own_page == page && i < surface.texels.size(); ++i)
        visit((corner.y + i / surface.spec.size.x) * atlas.side + corner.x + i % surface.spec.size.x,
              surface.texels[i]);
    }
  };
  float brightest = 0;
  double sum = 0, count = 0;
  each_texel([&](std::size_t, glm::vec4 texel) {
    brightest = std::max({brightest, texel.r, texel.g, texel.b});
    sum += std::max({texel.r, texel.g, texel.b});
    ++count;
  });
  const int scale_log2 = choose_scale_log2(brightest, sum / count);
  HalfImage image{atlas.side, atlas.side,
                  std::vector(static_cast<std::size_t>(atlas.side) * atlas.side, to_halves({}, 1))};
  each_texel([&](std::size_t at, glm::vec4 texel) {
    image.texels[at] = to_halves(glm::vec3(texel) * std::ldexp(1.0F, -scale_log2), texel.a);
  });
  return {scale_log2, settings_text(scale_log2, {}), {std::move(image)}};
}

Bytes encode_occlusion_png(const HalfImage& page) {
  std::vector<glm::u8vec3> pixels;
  pixels.reserve(page.texels.size());
  for (const auto& texel : page.texels) pixels.emplace_back(std::round(texels::from_half(texel[3]) * 255));
  return encode_png(pixels, page.width, PngUse::data);
}

glm::vec4 page_transform(const SurfaceSpec& spec, const Atlas& atlas, std::size_t surface) {
  if (!spec.is_mapped()) return glm::vec4(0);
  return glm::vec4(spec.scale, spec.offset + glm::vec2(atlas.places[surface].corner)) /
         static_cast<float>(atlas.side);
}

Bytes encode_surfaces(const Lighting& lighting, const Atlas& atlas) {
  SectionWriter sections;
  for (std::size_t s = 0; s < lighting.surfaces.size(); ++s) {
    const auto& [label, spec, texels, vertices] = lighting.surfaces[s];
    const std::uint32_t flags =
        (label.use_probes ? 1 : 0) | (spec.has_irradiance ? 2 : 0) | (spec.occlusion_distance > 0 ? 4 : 0);
    Writer entry = padded_name(label.name);
    entry.u32(label.node)
        .u32(label.copy)
        .u32(flags)
        .u32(atlas.places[s].page)
        .u32(label.uv_set)
        .plain(page_transform(spec, atlas, s));
    for (const std::vector<glm::vec4>& primitive : vertices) {
      entry.u32(primitive.size());
      for (const glm::vec4& value : primitive) entry.plain(glm::min(value, layout::max_magnitude));
    }
    sections.add(layout::surface_tag, entry);
  }
  return sections.finish(layout::surfaces_magic);
}

}  // namespace probekiln
